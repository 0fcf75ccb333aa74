// What the forms for a run, a job and a schedule hold, and the request that it makes.
import type { JobFields, JobSettings } from "../../contract/jobs.ts";
import type { Recipe } from "../../contract/recipes.ts";
import { FieldError } from "../ui/problems.ts";
import { hostsOf, startUrl } from "./address.ts";
import { placeholdersIn } from "./placeholders.ts";
import { type Values, valuesFrom, varsAndSecrets, withoutSecrets } from "./values.ts";

const MINUTE_MS = 60_000;

export const EMPTY_WORK = {
  task: "",
  /** With this, `task` is the recipe's own, and only shown. */
  recipe: "",
  /** The vars of that recipe, which its task need not name. */
  recipeVars: [] as string[],
  url: "",
  values: {} as Values,
  /** Values that the user has added, and that no text names. */
  extra: [] as string[],
  profile: "",
  signsIn: false,
  signInUrl: "",
  signInTask: 'Fill "Username" with {{username}}, fill "Password" with {{password}}, then click "Sign in"',
  signInRecipe: "",
  confirmUrl: "",
  confirmShows: "",
  confirmTask: "",
  confirmOnce: false,
  dryRun: false,
  approve: "never" as NonNullable<JobFields["approve"]>,
  forbid: [] as ("submit" | "download")[],
  screenshots: "" as NonNullable<JobFields["screenshots"]> | "",
  minutes: "",
  webhook: "",
  learn: true,
  uploads: [] as { id: string; name: string }[],
  /** Any other fields, as JSON. */
  other: "",

  file: undefined as File | undefined,
  sheet: "",
  encoding: "",
  columns: {} as Record<string, string>,
  resend: false,
  dateOrder: "" as NonNullable<JobFields["dateOrder"]> | "",
  concurrency: "",
  perMinute: "",
  retries: "",
  maxFailures: "",
  isolate: true,
};

export type WorkDraft = typeof EMPTY_WORK;

export interface WorkProps {
  draft: WorkDraft;
  onChange(change: Partial<WorkDraft>): void;
}

export const storableWork = (draft: WorkDraft): WorkDraft => ({
  ...draft,
  file: undefined,
  values: withoutSecrets(draft.values),
});

const signInNames = ({ signsIn, signInUrl, signInTask, signInRecipe }: WorkDraft): string[] =>
  signsIn ? placeholdersIn(signInUrl, signInRecipe ? "" : signInTask) : [];

/** The names that the work itself uses. In a job, a column can give each. */
export function workNames(draft: WorkDraft): string[] {
  const { task, url, confirmUrl, confirmShows, confirmTask, recipeVars } = draft;
  return [...new Set([...placeholdersIn(task, url, confirmUrl, confirmShows, confirmTask), ...recipeVars])];
}

/** The names whose values are typed into the form. */
export function typedNames(draft: WorkDraft, hasRows: boolean): string[] {
  const ofWork = workNames(draft).filter((name) => !hasRows || Object.hasOwn(draft.values, name));
  return [...new Set([...signInNames(draft), ...ofWork, ...draft.extra])];
}

/** Where a secret is typed unless its user says otherwise: on the sites of the texts that name it. */
export function hostsFor(draft: WorkDraft, name: string): string[] {
  const isOfSignIn = signInNames(draft).includes(name);
  const isOfWork = !isOfSignIn || workNames(draft).includes(name);
  return hostsOf(isOfSignIn ? draft.signInUrl : "", ...(isOfWork ? [draft.url, draft.confirmUrl] : []));
}

const numberOf = (text: string): number | undefined => (text === "" ? undefined : Number(text));

function otherFields({ other }: WorkDraft): JobFields {
  try {
    const fields: unknown = JSON.parse(other.trim() || "{}");
    // The server checks each of them.
    if (typeof fields === "object" && fields !== null && !Array.isArray(fields)) return fields;
  } catch {}
  throw new FieldError("other", 'Write one JSON object, such as {"mode": "vision"}. Check its quotes and commas.');
}

function signInOf({ signsIn, signInUrl, signInTask, signInRecipe }: WorkDraft): JobFields["signIn"] {
  const url = startUrl(signInUrl);
  if (!signsIn) return undefined;
  if (signInRecipe) return { url, recipe: signInRecipe };
  if (!url) throw new FieldError("signIn.url", "Give the address of the sign-in page.");
  if (!signInTask.trim()) throw new FieldError("signIn.task", "Say how to sign in.");
  return { url, task: signInTask.trim() };
}

function confirmOf({ confirmUrl, confirmShows, confirmTask, confirmOnce }: WorkDraft): JobFields["confirm"] {
  const url = startUrl(confirmUrl);
  const shows = confirmShows.split("\n").flatMap((line) => line.trim() || []);
  const task = confirmTask.trim() || undefined;
  if (!url && shows.length === 0 && !task) return undefined;
  if (!url) throw new FieldError("confirm.url", "Give the address of a page that shows the record.");
  if (shows.length === 0) throw new FieldError("confirm.shows", "Give at least one text that the record must show.");
  return { url, shows, task, once: confirmOnce || undefined };
}

/** How a job's file is to be read. */
export function fileFieldsOf(draft: WorkDraft): JobFields {
  const columns = Object.entries(draft.columns).filter(([name]) => workNames(draft).includes(name));
  return {
    sheet: draft.sheet || undefined,
    encoding: draft.encoding || undefined,
    columns: columns.length > 0 ? Object.fromEntries(columns) : undefined,
    resend: draft.resend || undefined,
    dateOrder: draft.dateOrder || undefined,
  };
}

const paceOf = ({ concurrency, perMinute, retries, maxFailures, isolate }: WorkDraft): JobFields => ({
  concurrency: numberOf(concurrency),
  perMinute: numberOf(perMinute),
  retries: numberOf(retries),
  maxFailures: numberOf(maxFailures),
  isolate: isolate ? undefined : false,
});

/** The request of a run, or with `hasRows` the fields of a job. Throws a `FieldError` for what is left to fill in. */
export function fieldsOf(draft: WorkDraft, hasRows: boolean): JobFields {
  const { task, recipe, profile, minutes, uploads, forbid } = draft;
  if (!recipe && !task.trim()) throw new FieldError("task", "Say what to do.");
  const other = otherFields(draft);
  const fields: JobFields = {
    ...(recipe ? { recipe } : { task: task.trim() }),
    url: startUrl(draft.url),
    signIn: signInOf(draft),
    ...varsAndSecrets(typedNames(draft, hasRows), draft.values, (name) => hostsFor(draft, name)),
    session: profile ? { ...other.session, profile } : undefined,
    confirm: confirmOf(draft),
    dryRun: draft.dryRun || undefined,
    approve: draft.approve === "never" ? undefined : draft.approve,
    forbid: forbid.length > 0 ? forbid : undefined,
    screenshots: draft.screenshots || undefined,
    limits: minutes ? { ...other.limits, timeoutMs: Math.ceil(Number(minutes) * MINUTE_MS) } : undefined,
    webhook: startUrl(draft.webhook),
    learn: draft.learn ? undefined : false,
    files: uploads.length > 0 ? uploads.map(({ id }) => id) : undefined,
    ...(hasRows && { ...fileFieldsOf(draft), ...paceOf(draft) }),
  };
  return { ...other, ...Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) };
}

const unlessEmpty = <Fields extends object>(fields: Fields): Fields | undefined =>
  JSON.stringify(fields) === "{}" ? undefined : fields;

/** The form as it was for an earlier run or job, but for what belonged to its file and its session. */
export function draftFrom(settings: JobSettings): WorkDraft {
  const { session: { profile = "", ...session } = {}, limits: { timeoutMs, ...limits } = {} } = settings;
  const { signIn, confirm, schema, mode, workspace, downloads, files = [] } = settings;
  const other = unlessEmpty({
    schema,
    mode,
    workspace,
    downloads,
    session: unlessEmpty(session),
    limits: unlessEmpty(limits),
  });
  const draft: WorkDraft = {
    ...EMPTY_WORK,
    task: settings.task ?? "",
    recipe: settings.recipe ?? "",
    url: settings.url ?? "",
    profile,
    signsIn: signIn !== undefined,
    signInUrl: signIn?.url ?? "",
    signInTask: signIn?.task ?? EMPTY_WORK.signInTask,
    signInRecipe: signIn?.recipe ?? "",
    confirmUrl: confirm?.url ?? "",
    confirmShows: confirm?.shows.join("\n") ?? "",
    confirmTask: confirm?.task ?? "",
    confirmOnce: confirm?.once ?? false,
    dryRun: settings.dryRun ?? false,
    approve: settings.approve ?? "never",
    forbid: settings.forbid ?? [],
    screenshots: settings.screenshots ?? "",
    minutes: timeoutMs ? String(timeoutMs / MINUTE_MS) : "",
    webhook: settings.webhook ?? "",
    learn: settings.learn ?? true,
    uploads: files.map((id, at) => ({ id, name: `Earlier file ${at + 1}` })),
    other: other ? JSON.stringify(other, null, 2) : "",
    columns: settings.columns ?? {},
    dateOrder: settings.dateOrder ?? "",
    concurrency: String(settings.concurrency ?? ""),
    perMinute: String(settings.perMinute ?? ""),
    retries: String(settings.retries ?? ""),
    maxFailures: String(settings.maxFailures ?? ""),
    isolate: settings.isolate ?? true,
  };
  const named = typedNames(draft, false);
  const values = valuesFrom(settings, named);
  return { ...draft, values, extra: Object.keys(values).filter((name) => !named.includes(name)) };
}

export function draftOfRecipe({ id, task, url, vars, ignores = [], secrets, confirm }: Recipe): WorkDraft {
  const sites = Object.entries(secrets).map(([name, domains]) => [name, { domains }]);
  const draft = draftFrom({ recipe: id, task, url, confirm, secrets: Object.fromEntries(sites) });
  return { ...draft, recipeVars: vars.filter((name) => !ignores.includes(name)) };
}
