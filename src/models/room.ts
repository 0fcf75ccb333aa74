import type { Endpoint } from "./endpoint.ts";

/** How many tokens a model's prompts have, schema included. Only a long task takes them beyond the usual. */
export interface PromptSize {
  usual: number;
  most: number;
}

/** Groq's free tier takes no more, and it fits a local server's context of 8,192 beside a reply. */
export const SMALL_PROMPT = 5500;
/** Hosted models hold more, but a larger prompt is slower and dearer on every turn. */
export const LARGE_PROMPT: PromptSize = { usual: 32_000, most: 100_000 };
/** What the instructions, the schema, the steps and the page need beside the task. */
const BESIDE_TASK = 3700;

/** A size that the operator has set is never passed. */
export const sizeFrom = (setting: number | undefined, otherwise: PromptSize): PromptSize =>
  setting ? { usual: setting, most: setting } : otherwise;

export function sizeOf({ provider, model, shrunk }: Endpoint): PromptSize {
  const { usual, most } = provider.promptSize(model);
  const limit = shrunk && shrunk.until > Date.now() ? shrunk.tokens : most;
  return { usual: Math.min(usual, limit), most: Math.min(most, limit) };
}

export function roomOf(endpoint: Endpoint, taskTokens = 0): number {
  const { usual, most } = sizeOf(endpoint);
  return Math.min(most, Math.max(usual, taskTokens + BESIDE_TASK));
}

export const longestTask = (endpoint: Endpoint): number => Math.max(SMALL_PROMPT, sizeOf(endpoint).most) - BESIDE_TASK;

/**
 * Ollama cuts a prompt to its context without saying so, and then counts just that many tokens. Only a prompt beyond
 * the size that the docs ask a server to hold is suspected.
 */
export function wasCutSilently(estimated: number, counted: number): boolean {
  const context = 2 ** Math.round(Math.log2(counted));
  const fillsContext = context >= 2048 && Math.abs(counted - context) <= 2;
  return fillsContext && estimated > Math.max(SMALL_PROMPT, counted);
}
