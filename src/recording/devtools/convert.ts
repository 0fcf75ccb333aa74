// The Recorder's file tells what was pressed and typed, and nothing of the pages. So its recipe has no receipts until
// its first run has worked.
import { invalid } from "../../base/errors.ts";
import type { Action } from "../../contract/actions.ts";
import { type RecipeDefinition, type RecipeStep, recipeDefinitionSchema } from "../../contract/recipes.ts";
import type { RecorderImport } from "../../contract/recordings.ts";
import { generalize, slotsOf, withSlots } from "../../recipes/learn/generalize.ts";
import { nameFor, takeName } from "../names.ts";
import { type Converted, convertSteps } from "./steps.ts";

/** Its file holds a password like any other value, so only names can tell. Any other value becomes a var, and is not kept. */
const PASSWORD =
  /pass(?:wor[dt]|wd|phrase)|(?<![a-z])(?:pass|pwd?|pin)(?![a-z])|kennwort|contraseña|mot de passe|senha|wachtwoord|hasło|пароль|密码|パスワード/i;
const CODE =
  /(?<![a-z])(?:t?otp|2fa|mfa)(?![a-z])|one.?time|two.?factor|(?:verification|authentication).?code|passcode/i;
/** Opening the page, a name, a box to stay signed in, and the presses that lead from field to field. */
const MAX_STEPS_TO_PASSWORD = 4;

const enteredBy = ({ action }: Converted): string | undefined =>
  action.type === "fill" ? action.value : action.type === "upload" ? action.files[0] : undefined;
const sends = ({ action }: Converted): boolean => action.type === "click" || action.type === "press";

function secretOf({ action, markup }: Converted): "password" | "code" | undefined {
  if (action.type !== "fill") return undefined;
  return CODE.test(markup) ? "code" : PASSWORD.test(markup) ? "password" : undefined;
}

/** How many of the first steps are a sign-in. */
function signInLength(steps: Converted[]): number {
  const first = steps.findIndex((step) => secretOf(step) === "password");
  const isNewPassword = steps.slice(first + 1, first + 2).some((step) => secretOf(step) === "password");
  if (first < 0 || first > MAX_STEPS_TO_PASSWORD || isNewPassword || steps.slice(0, first).filter(enteredBy).length > 2)
    return 0;
  const endAfter = (from: number): number => {
    const loads = steps.slice(from, from + 4).findIndex(({ urls }) => urls.length > 0);
    return loads >= 0 ? from + loads + 1 : steps.findIndex((step, at) => at > from && sends(step)) + 1;
  };
  const end = endAfter(first);
  const next = steps[end];
  const length = next && secretOf(next) === "code" ? endAfter(end) : end;
  return length < steps.length ? length : 0;
}

function withValue(action: Action, value: string): Action {
  if (action.type === "upload") return { ...action, files: [value] };
  return action.type === "fill" ? { ...action, value } : action;
}

export function recipeOfRecorder({
  title,
  steps: given,
  task = title.trim(),
  vars: shown,
}: RecorderImport): RecipeDefinition {
  if (!task) throw invalid("task", "The recording has no title. Say what it does.");
  const [opening, ...all] = convertSteps(given);
  if (opening?.action.type !== "goto")
    throw invalid("steps", "The recording must begin by opening an http(s) address.");
  if (all.length === 0) throw invalid("steps", "The recording only opens a page.");
  const length = signInLength(all);
  const vars = new Map(Object.entries(shown ?? {}).map(([name, value]) => [name, String(value)]));
  const used = new Set<string>();
  const taken = new Set(vars.keys());
  const secrets: RecipeDefinition["secrets"] = {};
  const secretByValue = new Map<string, string>();
  let host = new URL(opening.action.url).hostname;

  function nameOf(step: Converted, value: string, signsIn: boolean): string | undefined {
    const holders = [...vars].filter(([, each]) => each === value).map(([name]) => name);
    const named = holders.find((name) => !used.has(name)) ?? holders[0];
    const secret = secretOf(step);
    if (secret) {
      const name = secretByValue.get(value) ?? named ?? takeName(taken, secret);
      secretByValue.set(value, name);
      secrets[name] = [...new Set([...(secrets[name] ?? []), host])];
      vars.delete(name);
      return name;
    }
    if (shown || signsIn || value === "") return named;
    const { name: label, field = "" } = ("target" in step.action && step.action.target) || {};
    const name = takeName(taken, nameFor(label ?? field, "value"));
    vars.set(name, value);
    return name;
  }

  const steps = all.map((step, at): RecipeStep & { action: Action } => {
    const value = enteredBy(step);
    const name = value === undefined ? undefined : nameOf(step, value, at < length);
    host = URL.parse(step.urls.at(-1) ?? "")?.hostname ?? host;
    let action = name === undefined ? step.action : withValue(step.action, `{{${name}}}`);
    let { otherTargets } = step;
    if (name !== undefined) used.add(name);
    // What is pressed may be called after a var, as a search's hit is.
    if (action.type === "click") {
      const slots = slotsOf(vars).filter(([text]) => text.length > 3);
      const { name: own, near } = action.target;
      const target = { ...action.target, name: own && withSlots(own, slots), near: near && withSlots(near, slots) };
      if (target.name !== own || target.near !== near) otherTargets = [];
      action = { ...action, target };
    }
    const submits = !/^(?:fill|wait|hover|goto|tab)$/.test(action.type) || undefined;
    return { action, otherTargets: otherTargets.length > 0 ? otherTargets : undefined, submits };
  });

  const work = steps.slice(length);
  const last = work.at(-1)?.action;
  // What it waits for at the end is the proof. A number in that will differ next time.
  const proof = last?.type === "wait" && last.text && work.length > 1 ? [generalize(last.text, vars)] : [];
  const signIn =
    length > 0 ? { url: opening.action.url, actions: steps.slice(0, length).map(({ action }) => action) } : undefined;
  const unused = [...vars.keys()].find((name) => !JSON.stringify(steps).includes(`{{${name}}}`));
  if (unused) throw invalid(`vars.${unused}`, "No step enters its value. Give it as the recording has it.");
  const recipe = {
    task,
    url: signIn ? all[length - 1]?.urls.at(-1) : opening.action.url,
    vars: [...vars.keys()].toSorted(),
    domains: [...new Set([opening, ...all].flatMap(({ urls }) => urls.map((url) => new URL(url).hostname)))],
    ...{ secrets, signIn, assumes: {}, evidence: proof, excused: ["no_evidence", "local"] },
    steps: proof.length > 0 ? work.slice(0, -1) : work,
    result: { from: proof.length > 0 ? "evidence" : "nothing" },
  };
  const parsed = recipeDefinitionSchema.safeParse(JSON.parse(JSON.stringify(recipe)));
  if (parsed.success) return parsed.data;
  throw invalid("steps", `The recording passes a limit of recipes, at ${parsed.error.issues[0]?.path.join(".")}.`);
}
