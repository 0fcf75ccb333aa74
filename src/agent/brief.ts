import type { Brief } from "../contract/recipes.ts";
import type { RunContext } from "./context.ts";

/** Merges a brief into the run's. Flags can only be added, and a late brief implies `changes`. */
export function adoptBrief({ trace }: RunContext, declared: Brief, isFirstBrief: boolean): void {
  const earlier = trace.brief;
  trace.brief = {
    changes: declared.changes || (earlier?.changes ?? !isFirstBrief),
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
