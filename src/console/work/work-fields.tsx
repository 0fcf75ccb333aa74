import type { ReactNode } from "react";
import { Caption } from "../ui/layout.tsx";
import { Text, Tick } from "./bound.tsx";
import { LoginFields } from "./login-fields.tsx";
import { ConfirmOptions, MoreOptions, PaceOptions } from "./more-options.tsx";
import { RowsFile } from "./rows-file.tsx";
import { ColumnMatches, ModelNeed } from "./rows-use.tsx";
import { usePreview } from "./use-preview.ts";
import { ValueFields } from "./value-fields.tsx";
import type { WorkProps } from "./work-draft.ts";

function Task({ hasRows, ...work }: WorkProps & { hasRows: boolean }): ReactNode {
  if (work.draft.recipe) {
    return (
      <div>
        <Caption>Recipe</Caption>
        <p className="wrap-anywhere font-medium">{work.draft.task}</p>
      </div>
    );
  }
  const hint = hasRows ? "Write {{column}} for a row's value." : "Write {{name}} for a value that you give below.";
  return (
    <Text {...work} of="task" label="Task" rows={4} placeholder="Register {{name}} as a new patient" hint={hint} />
  );
}

/** All that a run takes, or with `hasRows` a job: its file, the first rows and their columns too. It goes in a `Form`. */
export function WorkFields({ hasRows, ...work }: WorkProps & { hasRows: boolean }): ReactNode {
  const reading = usePreview(work.draft, hasRows);
  return (
    <>
      {hasRows && <RowsFile {...work} {...reading} />}
      <Task {...work} hasRows={hasRows} />
      {reading.preview && <ColumnMatches {...work} preview={reading.preview} />}
      <Text {...work} of="url" label="Start address" placeholder="https://" />
      <LoginFields {...work} />
      <ValueFields {...work} hasRows={hasRows} />
      <div className="grid grid-cols-1 gap-2">
        <ConfirmOptions {...work} />
        {hasRows && <PaceOptions {...work} />}
        <MoreOptions {...work} />
      </div>
      <Tick {...work} of="dryRun" label="Dry run: fill everything in, and send nothing" />
      {reading.preview && <ModelNeed preview={reading.preview} />}
    </>
  );
}
