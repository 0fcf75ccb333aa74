import type { z } from "zod";

/** Beyond the 1,500 tokens that a free Groq request has to spare, a picture takes this much from the text. */
export const PICTURE_TOKENS = 600;

export interface Models {
  /** Empty when no provider is configured. */
  readonly providers: readonly { name: string; strong: string; fast: string; vision: boolean }[];
  /** Routes, retries, fails over and repairs a malformed reply once. Throws `model_required`, `model_failed` or `too_large`. */
  ask<Reply>(request: ModelRequest<Reply>): Promise<ModelAnswer<Reply>>;
  /** The tokens that the preferred model leaves for a prompt beside this schema, for a task of this size. */
  roomBeside(jsonSchema: Record<string, unknown>, taskTokens: number): number;
  /** A web search through Gemini's grounding. Absent without a Gemini key, and for a while after it was refused. */
  readonly search?: (query: string, metering: Metering) => Promise<SearchAnswer>;
}

export type Metering = Pick<ModelRequest<unknown>, "signal" | "beforeCall" | "onCall">;

export interface SearchAnswer {
  /** The model's words; only the sources are the web's. */
  answer: string;
  /** The addresses redirect to the pages. */
  sources: { title: string; url: string }[];
}

export interface ModelRequest<Reply> {
  name: "decision" | "extraction" | "verdict";
  tier: "strong" | "fast";
  /** Checks the reply. Nulls that stand for absent optional fields are dropped first. */
  reply: z.ZodType<Reply>;
  /** The JSON Schema to send, where it should be leaner than the one that `reply` gives. */
  jsonSchema?: Record<string, unknown>;
  /** The prompt describes the reply itself, so no outline of the schema is added. */
  isDescribed?: boolean;
  /** Builds a prompt within the tokens left beside the schema. Called again with fewer if a provider finds it too large. */
  prompt(room: { tokens: number; points: PointConvention }): Prompt;
  /** The size of a task that must stand whole in the prompt. The room grows for it, or the call fails as `too_large`. */
  taskTokens?: number;
  image?: { bytes: Uint8Array; type: string };
  signal: AbortSignal;
  /** Pieces of the reply's `thought`, where the provider streams. */
  onThought?(text: string): void;
  /** Runs before each billed call, repairs included; it throws to enforce a limit. */
  beforeCall?(): void;
  onCall?(call: ModelCall): void;
}

export interface Prompt {
  system: string;
  user: string;
}

/** How a model names a point in a picture: in its pixels, or from 0 to 1000 on each side. */
export type PointConvention = "pixels" | "thousandths";

export interface ModelAnswer<Reply> {
  reply: Reply;
  points: PointConvention;
}

export interface ModelCall {
  provider: string;
  model: string;
  purpose: string;
  inputTokens: number;
  outputTokens: number;
  durationMs: number;
}

export interface Embedder {
  /** Stored beside each vector, since vectors of different models cannot be compared. */
  readonly model: string;
  embed(texts: string[], signal?: AbortSignal): Promise<Float32Array[]>;
  close(): Promise<void>;
}

/** Marks a choice of objects that may be sent as one object with all their fields, which is far shorter. */
export const MAY_MERGE = "x-may-merge";
