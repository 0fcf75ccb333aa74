import type { ReactNode } from "react";
import { describeDuration, describeUsage, durationOf, VERIFIED } from "../../client/describe.ts";
import type { Run } from "../../client/index.ts";
import { useApi } from "../api.ts";
import { ActionButton } from "../ui/controls.tsx";
import { Code, Problem } from "../ui/layout.tsx";
import { saveAs } from "../ui/save.ts";

export const titleOf = ({ task, recipeId }: Run): string =>
  task ?? (recipeId ? `Recipe ${recipeId}` : "A list of actions");

export function summaryOf(run: Run): string {
  const duration = durationOf(run);
  const parts = [
    duration !== undefined && describeDuration(duration),
    describeUsage(run.usage),
    run.via === "recipe" && "replayed from a recipe",
    run.verified && VERIFIED[run.verified],
  ];
  return parts.filter(Boolean).join(" · ");
}

/** What a run that has ended came to: its result or its failure, its evidence and its files. */
export function Outcome({ run }: { run: Run }): ReactNode {
  const { legwork } = useApi();
  const { result, error, evidence, files } = run;
  const short = typeof result === "string" && !result.includes("\n");
  return (
    <div className="grid gap-2 empty:hidden">
      <Problem error={error} />
      {run.committed && run.status !== "succeeded" && (
        <p className="text-warn">Something may have been submitted. Check before you run it again.</p>
      )}
      {short ? <p className="wrap-anywhere font-medium">{result}</p> : result !== null && <Code value={result} />}
      {evidence.some((quote) => quote !== result) && (
        <p className="wrap-anywhere text-[13px] text-muted">
          Seen on the page: {evidence.map((quote) => `“${quote}”`).join(", ")}
        </p>
      )}
      {files.length > 0 && (
        <div className="flex flex-wrap gap-2">
          {files.map((file) => (
            <ActionButton
              key={file.name}
              icon="download"
              action={async () => saveAs(file.name, await legwork.files.download(file))}
            >
              <span className="max-w-52 truncate">{file.name}</span>
            </ActionButton>
          ))}
        </div>
      )}
    </div>
  );
}
