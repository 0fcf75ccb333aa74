import { ANY } from "../patterns.ts";
import type { Analysis, Draft, SeenStep } from "./lesson.ts";
import type { Loop } from "./loops.ts";

/** Reduces the steps to the loop's last round, and makes vars of that round's values. */
export function enterLoop(analysis: Analysis, { rounds, between, earlier, forEach }: Loop): void {
  const last = rounds.at(-1);
  const lastStep = last?.steps.at(-1);
  const kept = analysis.steps.filter((seen) => !earlier.includes(seen));
  analysis.steps = kept.flatMap((seen) => (seen === lastStep ? [seen, ...between] : seen));
  for (const seen of last?.steps ?? []) seen.judged = false;
  if (forEach.rows) for (const seen of analysis.steps) seen.rule = undefined;
  analysis.vars = new Map([...analysis.vars, ...(last?.vars ?? [])]);
  analysis.wording = {
    ...analysis.wording,
    quantifies: false,
    selects: analysis.wording.compares,
    branches: analysis.wording.branches && !forEach.rows,
  };
  if (forEach.in) analysis.claimed.add(forEach.in);
}

/** Wraps the last round's steps in a loop step, and widens their receipts by the other rounds. */
export function withLoop(analysis: Analysis, drafts: Draft[], { forEach, rounds, between }: Loop): Draft[] | undefined {
  const last = rounds.at(-1)?.steps ?? [];
  const among = (steps: SeenStep[]): Draft[] => drafts.filter(({ seen }) => seen && steps.includes(seen));
  const places = among([...last, ...between]).map((draft) => drafts.indexOf(draft));
  const span = drafts.slice(Math.min(...places), Math.max(...places) + 1);
  const body = span.filter(({ seen }) => !seen || !between.includes(seen));
  if (among(last).length < last.length || span.some(({ step }) => step.judged)) return undefined;
  const isAtEnd = !drafts.slice(Math.max(...places) + 1).some(({ step }) => step.receipts);
  const steps = body.map(({ step, seen }) => {
    const twins = rounds
      .slice(0, -1)
      .map((round) => ({ vars: round.vars, twin: seen && round.steps[last.indexOf(seen)] }));
    const learned = twins.reduce(
      (known, { vars, twin }) => twin?.receiptsWith?.(known, new Map([...analysis.vars, ...vars])) ?? known,
      step.receipts ?? [],
    );
    // If a later write ends the task, each round's page lists all earlier rounds too, so its text
    // is not compared.
    const receipts = isAtEnd ? learned : learned.map((each) => ({ ...each, proof: [], lines: [], others: [ANY] }));
    return { ...step, receipts: receipts.length > 0 ? receipts : undefined };
  });
  const step = { forEach, steps, between: between.length > 0 ? among(between).map((draft) => draft.step) : undefined };
  return drafts.toSpliced(Math.min(...places), span.length, {
    step,
    seen: body.findLast(({ seen }) => seen?.writes)?.seen,
  });
}
