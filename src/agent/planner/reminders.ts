import type { Passage } from "../../store/memories.ts";
import { type RunContext, withVars } from "../context.ts";
import { passageText } from "../memory.ts";
import type { PageSeen } from "../trace.ts";

const SHOWN = 2;
const SOUGHT = 8;
/** Between two searches, memory is written in batches. */
const STEPS_KEPT_TOGETHER = 10;

/** Gives passages of the pages that a run has left, where they bear on its task and on the plan's current step. */
export function createReminders(run: RunContext): (planStep: string, page: PageSeen) => Promise<string> {
  let last: { sought: string; passages: Passage[] } = { sought: "", passages: [] };

  return async (planStep, page) => {
    const { steps, pages, readings } = run.trace;
    // A form that has been filled in has nothing more to tell.
    const forms = new Set(steps.filter(({ entered }) => entered !== undefined).map(({ from }) => from));
    const isLeft = (url: string): boolean => url.startsWith("http") && url !== page.url && !forms.has(url);
    const leftCount = [...pages, ...readings].filter(({ url }) => isLeft(url)).length;
    const query = withVars(run, `${planStep} ${run.request.task ?? ""}`);
    const sought = JSON.stringify([query, page.url, leftCount]);
    if (leftCount > 0 && sought !== last.sought) last = { sought, passages: await run.memory.remind(query, SOUGHT) };
    else await run.memory.keep(STEPS_KEPT_TOGETHER);
    const isGone = ({ origin, text }: Passage): boolean => isLeft(origin) && !page.text.includes(text);
    return last.passages.filter(isGone).slice(0, SHOWN).map(passageText).join("\n");
  };
}
