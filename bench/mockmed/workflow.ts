// MockMed's workflow: sign in, open a patient, add an encounter.
import { loopbackSecret } from "../apps/legwork.ts";
import { type Action, click, done, ensure, submit } from "../apps/model/moves.ts";
import type { Prompt } from "../apps/model/prompt.ts";
import type { Planner } from "../apps/model/script.ts";
import { CHART_LOGIN } from "./server.ts";

export interface Visit {
  patient: string;
  /** The patient's id, by which the chart is opened. */
  mrn: string;
  type: string;
  note: string;
}

export const SAVED = "Encounter saved";

export const LITERAL_TASK = `Fill "Username" with {{user}}, fill "Password" with {{password}}, click "Sign In",
click "Open" next to {{patient}}, click "New Encounter", click {{type}}, fill "Note" with {{note}},
click "Save Encounter", then wait for "${SAVED}"`;

export const PLAIN_TASK = "Sign in as {{user}}, open {{patient}} and add a {{type}} encounter with the note {{note}}";

/** Reads the encounter back from the patient's chart, which has a sign-in of its own. */
export function confirmOnChart(origin: string): { url: string; task: string; shows: string[]; once: boolean } {
  return {
    url: `${origin}/chart/signin`,
    task: `Fill "User name" with "${CHART_LOGIN.user}", fill "Password" with {{chartPassword}},
click the "Sign in" button, then go to ${origin}/chart/patient/{{mrn}}`,
    shows: ["{{type}}", "{{note}}"],
    once: true,
  };
}

/** All of a run but its task. The fault is a var, so that one recipe meets every fault. */
export function requestFor(
  origin: string,
  fault: string,
  { mrn, ...visit }: Visit,
  confirms: boolean,
): { vars: object; [field: string]: unknown } {
  const url = `${origin}/?fault={{fault}}`;
  const vars = { user: "nurse.kim", ...visit, fault };
  const secrets = { password: loopbackSecret("any-password-will-do") };
  if (!confirms) return { url, vars, secrets };
  return {
    url,
    vars: { ...vars, mrn },
    secrets: { ...secrets, chartPassword: loopbackSecret(CHART_LOGIN.password) },
    confirm: confirmOnChart(origin),
  };
}

function next(prompt: Prompt): Action[] {
  const { page, vars } = prompt;
  if (page.shows(SAVED)) return done("Saved", SAVED);
  if (page.shows("Referral Tasks")) return [click(page.between(`| ${vars.patient} |`, "\n").get("button"))];
  const note = page.find("textbox", "Note");
  if (!note) return [click(page.get("button", "New Encounter"))];
  // The page does not say which type is chosen, so it is chosen along with the note.
  const writing = ensure(prompt, note, "{{note}}");
  const entries = writing.length > 0 ? [click(page.get("button", vars.type)), ...writing] : [];
  return submit(prompt, entries, page.get("button", "Save Encounter"));
}

export const planner: Planner = {
  brief: { changes: true },
  refusals: ["Save timed out", "Save was rejected", "Save failed"],
  next,
};
