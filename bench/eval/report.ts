import type { Score } from "./episode.ts";

export function scoreLine({ suite, name, passed, falseSuccess, via, usage, seconds, ending }: Score): string {
  const verdict = falseSuccess ? "FALSE SUCCESS" : passed ? "pass" : "fail";
  return `${verdict} ${suite}/${name} (${via}, ${usage.modelCalls} calls, ${seconds} s) ${ending.slice(0, 140)}`;
}

/** A Markdown table. Tasks that the grammar took without a model say nothing about the model, so they have a column. */
export function summary(scores: Score[]): string {
  const columns: Record<string, (score: Score) => number | boolean> = {
    episodes: () => 1,
    passed: ({ passed }) => passed,
    "of them with no model": ({ passed, via }) => passed && via === "instructions",
    "false successes": ({ falseSuccess }) => falseSuccess,
    "model calls": ({ usage }) => usage.modelCalls,
    "input tokens": ({ usage }) => usage.inputTokens,
    "output tokens": ({ usage }) => usage.outputTokens,
  };
  const rows = [...Map.groupBy(scores, ({ suite }) => suite)].map(([suite, group]) => [
    suite,
    ...Object.values(columns).map((measure) => group.reduce((sum, score) => sum + Number(measure(score)), 0)),
  ]);
  const header = ["suite", ...Object.keys(columns)];
  return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
