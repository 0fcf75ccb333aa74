// The API words its failures for programs and models. Here they are put into a person's words.
import { ApiError, ConnectionError } from "../../client/index.ts";

export interface Trouble {
  message: string;
  code?: string;
  details?: Record<string, unknown>;
}

/** Something wrong with one field of a form. `field` is its name in the API, such as `signIn.url`. */
export class FieldError extends Error {
  readonly details: { field: string };

  constructor(field: string, message: string) {
    super(message);
    this.details = { field };
  }
}

const BY_LIMIT: Record<string, string> = {
  timeoutMs: "It reached its time limit. A longer one can be set under More options.",
  maxFailures: "Too many rows in a row failed, so the rest were not started. Mend the cause, then retry the rest.",
};
const ROLES: Record<string, string> = { textbox: "field", select: "list", combobox: "list", radio: "choice" };
/** How a snapshot names a control: [e1 select "Country"]. */
const CONTROL = /\[e\d+ ([\w-]+) "((?:[^"\\]|\\.)*)"[^\]]*\]/g;
const REWORDINGS: [RegExp, string][] = [
  [/; give its ref, or `near`\./, '. Say which, such as: near "Invoice 7".'],
  [/; take a new snapshot and choose again/, ""],
  [/\b[A-Z]{3,6} \/\S* returned ([45]\d\d)/g, "the site answered with error $1"],
  [/\b[A-Z]{3,6} \/\S*(?= (?:returned|was answered|got no|has no|found no))/g, "the request"],
  [/ \(dateOrder \w+\)/, ""],
  [/, or give it in vars\./, ", or choose where its value comes from."],
  [/ask for that with resend/, "tick the box below"],
  [/^Invalid (?:input|option).*|^Too small: expected (?:string|array).*/, "Fill this in."],
  [/^Too small: expected number to be >=?(\S+?)\.?$/, "Give at least $1."],
  [/^Too big: expected number to be <=?(\S+?)\.?$/, "Give at most $1."],
  [/^Too big: .*/, "This is too long."],
  [/^The body is larger than (.*?)\. .*/, "The file is larger than $1. Split it."],
  [/`([^`]+)`/g, "“$1”"],
];

function named(_: string, role: string, name: string, offset: number): string {
  const noun = `${offset === 0 ? "The" : "the"} ${ROLES[role] ?? role}`;
  return name ? `${noun} “${name.replace(/\\(.)/g, "$1")}”` : `${noun} with no name`;
}

export function fieldOf({ details }: Trouble): string | undefined {
  return typeof details?.field === "string" ? details.field : undefined;
}

/** Of several faults in one request, the first is the one that `fieldOf` names. */
function firstMessage({ message, details }: Trouble): string {
  const [issue]: { message?: string }[] = Array.isArray(details?.issues) ? details.issues : [];
  return issue?.message ?? (details?.field ? message.replace(/^[^\s:]+: /, "") : message);
}

export function inWords(trouble: Trouble): string {
  if (trouble instanceof ConnectionError) return "Legwork cannot be reached just now.";
  if (trouble instanceof ApiError && trouble.status === 404)
    return "That is no longer there. It may have been deleted.";
  const known = trouble.code === "limit_exceeded" && BY_LIMIT[String(trouble.details?.limit)];
  if (known) return known;
  const plain = firstMessage(trouble).replace(CONTROL, named);
  return REWORDINGS.reduce((text, [jargon, words]) => text.replace(jargon, words), plain);
}
