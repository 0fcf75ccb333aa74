import type { ReactNode } from "react";
import { describeDuration, describeUsage, durationOf, VERIFIED } from "../../client/describe.ts";
import type { FileInfo, Run } from "../../client/index.ts";
import { useApi } from "../api.ts";
import { ActionButton } from "../ui/controls.tsx";
import { Caption, Code, Pairs, Problem } from "../ui/layout.tsx";
import { saveAs } from "../ui/save.ts";

export const titleOf = ({ task, recipeId }: Run): string =>
  task ?? (recipeId ? `Recipe ${recipeId}` : "A list of actions");

/** A dry run that succeeds has not done the work. */
export const statusOf = ({ status, verified }: Run): string => (verified === "dry_run" ? "dry run" : status);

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

export const SEND_AGAIN =
  "It may have been submitted already. Have you checked the site, and do you want to run it again?";

export const mayHaveArrived = ({ committed, status, error }: Run): boolean =>
  committed && status !== "succeeded" && !error?.details?.refused;

/** The result of a dry run: the form as it would have been sent. */
export function DryRunForm({ value }: { value: unknown }): ReactNode {
  const { fields = {}, control }: { fields?: Record<string, string>; control?: string | null } = Object(value);
  return (
    <div className="grid gap-1">
      <Caption>Nothing was sent. {control ? `“${control}” would have sent:` : "The page holds:"}</Caption>
      <Pairs pairs={Object.entries(fields)} />
    </div>
  );
}

export function FileButtons({ files }: { files: FileInfo[] }): ReactNode {
  const { legwork } = useApi();
  return (
    files.length > 0 && (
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
    )
  );
}

function Result({ run: { result, verified } }: { run: Run }): ReactNode {
  if (verified === "dry_run") return <DryRunForm value={result} />;
  const isShort = typeof result === "string" && !result.includes("\n");
  return isShort ? <p className="wrap-anywhere font-medium">{result}</p> : result !== null && <Code value={result} />;
}

/** What a run that has ended came to: its result or its failure, its evidence and its files. */
export function Outcome({ run }: { run: Run }): ReactNode {
  const { result, error, evidence, files } = run;
  return (
    <div className="grid grid-cols-1 gap-2 empty:hidden">
      <Problem error={error} />
      {mayHaveArrived(run) && (
        <p className="text-warn">Something may have been submitted. Check before you run it again.</p>
      )}
      <Result run={run} />
      {evidence.some((quote) => quote !== result) && (
        <p className="wrap-anywhere text-[13px] text-muted">
          Seen on the page: {evidence.map((quote) => `“${quote}”`).join(", ")}
        </p>
      )}
      <FileButtons files={files} />
    </div>
  );
}
