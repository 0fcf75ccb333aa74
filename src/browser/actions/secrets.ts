import { matchesDomain } from "../../base/domains.ts";
import { LegworkError } from "../../base/errors.ts";
import type { Frame } from "../tabs/frame.ts";
import type { Step } from "./step.ts";

export const hasSecret = (step: Step): boolean => (step.options.secretDomains?.length ?? 0) > 0;

/** A secret goes only into a frame whose own origin is on its list, whatever the page round it is. */
export function guardSecret(step: Step, frame: Frame): void {
  const host = URL.parse(frame.origin)?.hostname ?? "";
  const list = step.options.secretDomains?.find((domains) => !host || !matchesDomain(host, domains));
  if (list)
    throw new LegworkError(
      "blocked_secret",
      `That secret may be typed only on ${list.join(", ")}, and this field is on ${host || "a page with no origin"}.`,
    );
}
