import type { Brief } from "../contract/recipes.ts";
import type { RunContext } from "./context.ts";

/** Takes in what a planner or a recipe declares of the task. Only the first word may be a loose one. */
export function adoptBrief({ trace }: RunContext, declared: Brief, isFirstWord: boolean): void {
  const earlier = trace.brief;
  trace.brief = {
    changes: declared.changes || (earlier?.changes ?? !isFirstWord),
    mustNotSend: declared.mustNotSend || (earlier?.mustNotSend ?? false),
    repeats: declared.repeats || (earlier?.repeats ?? false),
    compares: declared.compares || (earlier?.compares ?? false),
    conditional: declared.conditional || (earlier?.conditional ?? false),
  };
}

export function mustNotSend({ request, trace }: RunContext): boolean {
  return request.forbid?.includes("submit") === true || trace.brief?.mustNotSend === true;
}

export function deniesDownloads({ request, hints }: RunContext): boolean {
  return request.downloads === "deny" || request.forbid?.includes("download") === true || hints.forbidsDownloads;
}
