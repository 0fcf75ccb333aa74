import { type ReactNode, useEffect, useEffectEvent } from "react";
import type { JobItem } from "../../client/index.ts";
import { route } from "../../client/transport.ts";
import { hasEnded } from "../../client/wait.ts";
import type { ItemStatus } from "../../contract/jobs.ts";
import { useApi, useList } from "../api.ts";
import { useKept } from "../kept.ts";
import { ShowStepButton } from "../teach/show-step.tsx";
import { ActionButton, Button } from "../ui/controls.tsx";
import { Empty, textOfValue } from "../ui/layout.tsx";
import { inWords } from "../ui/problems.ts";
import { saveAs } from "../ui/save.ts";
import { Status, StatusFilter } from "../ui/status.tsx";
import { type Column, RowLink, Table } from "../ui/table.tsx";
import { Progress } from "./progress.tsx";
import { Doubt, isInDoubt, isMendable, RowPanel, rowName } from "./row-panel.tsx";
import { type JobControls, REFRESH_MS } from "./use-job.ts";

function statusOf({ status, waiting, arrived }: JobItem): string {
  if (waiting) return "waiting";
  return status === "succeeded" && arrived === "no" ? "dry run" : status;
}

function resultOf({ status, result, marked, arrived }: JobItem): string {
  if (marked) return arrived === "yes" ? "Marked as arrived" : "Marked as not arrived";
  if (status !== "succeeded") return "";
  return arrived === "no" ? "Nothing was sent" : textOfValue(result ?? "Done");
}

/** The rows that the filter shows, in the format of the job's own file, and in the other. */
function Downloads({ controls: { job }, status }: { controls: JobControls; status?: ItemStatus }): ReactNode {
  const { jobs } = useApi().legwork;
  const isWorkbook = /\.xlsx$/i.test(job.fileName ?? "");
  const base = job.fileName?.replace(/(\.results.*)?\.\w+$/, "") ?? job.id;
  const save = (format: "csv" | "xlsx") => async () =>
    saveAs([base, "results", status, format].filter(Boolean).join("."), await jobs.export(job.id, format, { status }));
  return (
    <div className="flex gap-1">
      <ActionButton
        icon="download"
        title={`Downloads ${status ? `only the ${status}` : "all"} rows`}
        action={save(isWorkbook ? "xlsx" : "csv")}
      >
        Results
      </ActionButton>
      <ActionButton look="ghost" action={save(isWorkbook ? "csv" : "xlsx")}>
        {isWorkbook ? "As CSV" : "As Excel"}
      </ActionButton>
    </div>
  );
}

export function Rows({ controls }: { controls: JobControls }): ReactNode {
  const { job, version } = controls;
  const [status, setStatus] = useKept<ItemStatus | "">(`filter of ${job.id}`, "");
  const [opened, setOpened] = useKept<number[]>(`open rows of ${job.id}`, []);
  const path = `${route`/jobs/${job.id}/results`}?limit=50${status && `&status=${status}`}`;
  const list = useList<JobItem>(path, hasEnded(job) ? 0 : REFRESH_MS);
  const reload = useEffectEvent(list.reload);
  useEffect(() => {
    if (version) void reload();
  }, [version]);

  function opener(item: JobItem): ReactNode {
    const isOpen = opened.includes(item.index);
    const verb = isOpen ? "Close" : isMendable(item) ? "Mend" : "Show";
    const toggle = (): void =>
      setOpened(isOpen ? opened.filter((index) => index !== item.index) : [...opened, item.index]);
    return (
      <div className="-my-1.5 flex justify-end">
        <Button
          look={verb === "Mend" ? "plain" : "ghost"}
          aria-label={`${verb} ${rowName(item).toLowerCase()}`}
          aria-expanded={isOpen}
          onClick={toggle}
        >
          {verb}
        </Button>
      </div>
    );
  }

  // One row is enough to show a step on. Any other has the button on its run's page.
  const stopped = list.items?.find((item) => hasEnded(job) && isMendable(item) && item.error?.details?.stoppedAt);

  function below(item: JobItem): ReactNode {
    const isOpen = opened.includes(item.index);
    if (!item.error && !isInDoubt(item) && !isOpen) return undefined;
    return (
      <div className="grid grid-cols-1 gap-2">
        {item.error && <p className="wrap-anywhere text-bad">{inWords(item.error)}</p>}
        {item === stopped && (
          <div>
            <ShowStepButton runId={item.runId} error={item.error} />
          </div>
        )}
        {isInDoubt(item) && <Doubt item={item} controls={controls} />}
        {isOpen && <RowPanel item={item} controls={controls} />}
      </div>
    );
  }

  const columns: Column<JobItem>[] = [
    {
      title: "Row",
      cell: (item) => (item.runId ? <RowLink href={`/runs/${item.runId}`}>{rowName(item)}</RowLink> : rowName(item)),
    },
    { title: "Status", cell: (item) => <Status status={statusOf(item)} /> },
    { title: "Values", kind: "main", cell: (item) => Object.values(item.vars).map(textOfValue).join(" · ") },
    { title: "Result", kind: "extra", cell: (item) => <p className="max-w-64 truncate">{resultOf(item)}</p> },
    { title: "", cell: opener },
  ];
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-4 gap-y-3">
        <div className="flex flex-1 basis-72">
          <Progress counts={job.counts} />
        </div>
        <StatusFilter value={status} onChange={setStatus} />
        <Downloads controls={controls} status={status || undefined} />
      </div>
      <Table
        list={list}
        keyOf={(item) => item.index}
        columns={columns}
        below={below}
        empty={<Empty icon="table" title={`No row is ${status}`} />}
      />
    </>
  );
}
