// A scripted model that reads its prompts. It measures Legwork, and says nothing of a real model's skill.
import type { ModelCall, Reply, Script } from "../../../test/support/scripted-model.ts";
import { type Action, giveUp, signIn } from "./moves.ts";
import { type Prompt, readPrompt } from "./prompt.ts";
import { wordsOf } from "./snapshot.ts";

type Brief = Record<"changes" | "mustNotSend" | "repeats" | "compares" | "conditional", boolean>;
export type Words = string | RegExp;
export type Move = Action[] | { actions: Action[]; notes?: string; judged?: boolean; rule?: object };

/** How a competent model does one task. It keeps no state, so it can take over at any page. */
export interface Planner {
  /** What is true of the task. The rest is declared false. */
  brief: Partial<Brief>;
  /** The site's words for turning the work down. */
  refusals: string[];
  next(prompt: Prompt): Move;
  /** Answers an extraction from a part of a page. */
  extract?(text: string): unknown;
}

const NOTHING: Brief = { changes: false, mustNotSend: false, repeats: false, compares: false, conditional: false };
const verbosity = Number(process.env.VERBOSE ?? 0);

function nextMove(planner: Planner, prompt: Prompt): Move {
  const refusal = planner.refusals.find((words) => prompt.page.shows(words));
  if (refusal) return giveUp(`The site says: ${refusal}`);
  try {
    return signIn(prompt) ?? planner.next(prompt);
  } catch (error) {
    return giveUp(`The scripted planner is lost at ${prompt.url}: ${(error as Error).message}`);
  }
}

function decision(planner: Planner, call: ModelCall): object {
  const move = nextMove(planner, readPrompt(call));
  const brief = { ...NOTHING, ...planner.brief };
  return { thought: "Scripted.", brief, ...(Array.isArray(move) ? { actions: move } : move) };
}

function verdict({ refusals }: Planner, confirmations: Words[], call: ModelCall): object {
  const text = wordsOf(call.user);
  const isShown = (words: Words): boolean => (typeof words === "string" ? text.includes(words) : words.test(text));
  const refusal = refusals.find(isShown);
  if (refusal) return { ok: false, reason: `The site says: ${refusal}` };
  const lacking = confirmations.find((words) => !isShown(words));
  if (lacking) return { ok: false, reason: `Nothing shows: ${lacking}` };
  return { ok: true, reason: "The site confirms it." };
}

function logged(answer: (call: ModelCall) => object): Reply {
  return (call: ModelCall) => {
    const reply = answer(call);
    if (verbosity > 1) console.error(`\n${call.user}\n`);
    if (verbosity > 0) console.error(`    ${call.name}: ${JSON.stringify({ ...reply, brief: undefined })}`);
    return reply;
  };
}

/** A verdict is yes only if its prompt holds all of `confirmations` and none of the planner's refusals. */
export function scriptOf(planner: Planner, confirmations: Words[]): Script {
  return {
    decision: [logged((call) => decision(planner, call))],
    verdict: [logged((call) => verdict(planner, confirmations, call))],
    extraction: [logged((call) => ({ data: planner.extract?.(call.user) ?? null }))],
  };
}
