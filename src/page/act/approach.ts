import type { Target } from "../../contract/actions.ts";
import { locate } from "../find/locate.ts";
import type { Aim, Matches, Purpose } from "../protocol.ts";
import { aim } from "./aim.ts";
import { enterField, type FieldFacts, fieldFacts } from "./fields.ts";

export interface Approached extends Matches {
  facts?: FieldFacts;
  aim?: Aim;
}

/** Finds a target and, if `eager` and it is the only match, gets it ready too. That saves round trips on the hot path. */
export function approach(target: Target, purpose: Purpose, eager: boolean): Approached {
  const matches = locate(target, purpose);
  const [only, rival] = matches.handles;
  if (!eager || only === undefined || rival !== undefined || matches.isProse) return matches;
  if (purpose === "click") return { ...matches, aim: aim(only, purpose, true, target.name) };
  const facts = fieldFacts(only);
  return { ...matches, facts, ...(facts.kind === "text" && !facts.readOnly && { aim: enterField(only, false) }) };
}
