import { unlessAborted } from "../base/deadline.ts";
import { messageOf } from "../base/errors.ts";
import type { Log } from "../base/log.ts";
import type { Embedder } from "../models/types.ts";
import type { MemoryScope, MemoryStore, Passage, StoredPassage } from "../store/memories.ts";
import type { RunHost } from "./host.ts";
import { stepLine } from "./planner/history.ts";
import { shorten } from "./text.ts";
import type { Trace } from "./trace.ts";

const PASSAGE_LENGTH = 400;
const MAX_PASSAGES_PER_TEXT = 100;
const MAX_TERMS = 24;
/** Damps the weight of the first ranks when two rankings are fused; the usual value. */
const RANK_OFFSET = 60;
const STOP_WORDS = new Set(
  "the and for with from that this then what which was were are has have you your all into page step tell about".split(
    " ",
  ),
);

export interface RunMemory {
  /** Stores what the trace has gained, if that is at least so many steps. */
  keep(fewestSteps?: number): Promise<void>;
  /** From this run, by keyword alone, which is quick enough for every turn. */
  remind(query: string, limit: number): Promise<Passage[]>;
  /** By keyword and meaning, from this run's session, or from its tenant if it has none. */
  recall(query: string, limit: number): Promise<Passage[]>;
}

function termsOf(query: string): string[] {
  const words = query.toLowerCase().match(/\p{sc=Han}+|(?:(?!\p{sc=Han})[\p{L}\p{N}]){3,}/gu) ?? [];
  // Chinese has no spaces, so every three characters in a row are a term.
  const terms = words.flatMap((word) =>
    /\p{sc=Han}/u.test(word) ? [...word].slice(2).map((_, at) => [...word].slice(at, at + 3).join("")) : [word],
  );
  return [...new Set(terms)].filter((term) => !STOP_WORDS.has(term)).slice(0, MAX_TERMS);
}

/** Cuts a line into pieces of a passage's length, between words where it can. */
const PIECES = new RegExp(`.{1,${PASSAGE_LENGTH}}(?!\\S)|.{1,${PASSAGE_LENGTH}}`, "gu");

function passagesOf(origin: string, lines: string[]): Passage[] {
  const texts: string[] = [];
  for (const piece of lines.flatMap((line) => line.match(PIECES) ?? [])) {
    const last = texts.at(-1);
    const fitsInLast = last !== undefined && last.length + piece.length < PASSAGE_LENGTH;
    if (fitsInLast) texts[texts.length - 1] = `${last}\n${piece}`;
    else texts.push(piece);
    if (texts.length > MAX_PASSAGES_PER_TEXT) break;
  }
  return texts.slice(0, MAX_PASSAGES_PER_TEXT).map((text) => ({ origin, text }));
}

/** Reciprocal rank fusion. */
function fused(rankings: StoredPassage[][]): StoredPassage[] {
  const score = ({ id }: StoredPassage): number =>
    rankings
      .map((ranking) => ranking.findIndex((each) => each.id === id))
      .reduce((sum, rank) => sum + (rank < 0 ? 0 : 1 / (RANK_OFFSET + rank)), 0);
  const distinct = new Map(
    rankings
      .flat()
      .toReversed()
      .map((each) => [each.text, each]),
  );
  return [...distinct.values()].sort((a, b) => score(b) - score(a));
}

/** Memory only helps a run: when the store or the embedder fails, the run goes on with less. */
export function openMemory(
  { memories, embedder, log }: { memories: MemoryStore; embedder?: Embedder; log: Log },
  host: RunHost,
  trace: Trace,
): RunMemory {
  const { tenantId, sessionId, runId, signal, redactor } = host;
  const knownLines = new Set<string>();
  const kept = { pages: 0, steps: 0, readings: 0 };
  let embedding = Promise.resolve();

  function warn(error: unknown): [] {
    if (!signal.aborted) log.warn({ runId }, `Memory is incomplete: ${redactor.text(messageOf(error))}`);
    return [];
  }

  function unknownIn(origin: string, text: string): Passage[] {
    const lines = redactor
      .text(text)
      .split("\n")
      .filter((line) => line.trim() && !knownLines.has(line));
    for (const line of lines) knownLines.add(line);
    return passagesOf(shorten(redactor.text(origin), 120), lines);
  }

  function gained(): Passage[] {
    const steps = trace.steps.slice(kept.steps).filter(({ action }) => action.type !== "recall");
    const pages = [...trace.pages.slice(kept.pages), ...trace.readings.slice(kept.readings)];
    Object.assign(kept, { pages: trace.pages.length, steps: trace.steps.length, readings: trace.readings.length });
    return [
      ...pages.flatMap(({ url, text }) => unknownIn(url, text)),
      ...steps.flatMap(({ index, action, traits, outcome: { result } }) =>
        result.ok && traits.answers ? unknownIn(`step ${index}, ${action.type}`, result.text ?? "") : [],
      ),
      ...unknownIn("steps", steps.map(stepLine).join("\n")),
    ];
  }

  async function embed(passages: StoredPassage[]): Promise<void> {
    if (!embedder) return;
    const vectors = await embedder.embed(passages.map(({ text }) => text));
    await memories.setVectors(
      embedder.model,
      passages.flatMap(({ id }, at) => (vectors[at] ? [{ id, vector: vectors[at] }] : [])),
    );
  }

  async function byMeaning(scope: MemoryScope, query: string, limit: number): Promise<StoredPassage[]> {
    if (!embedder) return [];
    await embedding;
    const [vector] = await embedder.embed([redactor.text(query)], signal);
    return vector ? memories.byMeaning(scope, embedder.model, vector, limit) : [];
  }

  async function keep(fewestSteps = 0): Promise<void> {
    if (trace.steps.length - kept.steps < fewestSteps) return;
    const passages = gained();
    const stored = passages.length > 0 ? await memories.add({ tenantId, sessionId, runId }, passages).catch(warn) : [];
    if (stored.length > 0) embedding = embedding.then(() => embed(stored)).catch((error) => void warn(error));
  }

  return {
    keep,
    async remind(query, limit) {
      await keep();
      return memories.byWords({ tenantId, runId }, termsOf(query), limit).catch(warn);
    },
    async recall(query, limit) {
      await keep();
      // Other rows of a job, and other runs of a recipe, have pages just like this one's, with their own values.
      const isOneOfMany =
        host.jobId !== undefined || trace.steps.some(({ by }) => by === "recipe") || trace.mustSend !== undefined;
      const scope = isOneOfMany ? { tenantId, runId } : { tenantId, sessionId };
      const rankings = [memories.byWords(scope, termsOf(query), limit * 2), byMeaning(scope, query, limit * 2)];
      const found = await unlessAborted(Promise.all(rankings.map((ranking) => ranking.catch(warn))), signal);
      return fused(found).slice(0, limit);
    },
  };
}

export const passageText = ({ origin, text }: Passage): string => `(${origin}) ${text}`;
