import { useState } from "react";
import type { Job, JobItem, JobRetry } from "../../client/index.ts";
import { route } from "../../client/transport.ts";
import { hasEnded } from "../../client/wait.ts";
import { useApi, useGet } from "../api.ts";
import { useKept } from "../kept.ts";
import { once } from "../once.ts";

export const REFRESH_MS = 700;
/** Someone else may retry a job that has ended. */
const ENDED_REFRESH_MS = 5000;

type Cells = Record<string, string>;

export interface JobControls {
  job: Job;
  /** Changes whenever the job's rows may have, once it has ended. */
  version: string;
  /** The cells that were changed and not yet sent, by their item's index. */
  edits: Record<number, Cells>;
  edit(index: number, cells: Cells): void;
  /** Runs these items again, with their changed cells. */
  send(indexes: number[]): Promise<void>;
  retry(request?: JobRetry): Promise<void>;
  mark(item: JobItem, arrived: boolean): Promise<void>;
  /** Shows the job as a request has left it. */
  show(changed: Promise<Job>): Promise<void>;
}

export function useJob(id: string): { controls?: JobControls; error?: Error } {
  const { legwork, transport } = useApi();
  const path = route`/jobs/${id}`;
  const {
    data: job,
    error,
    mutate,
  } = useGet<Job>(path, (latest) => (latest && hasEnded(latest) ? ENDED_REFRESH_MS : REFRESH_MS));
  const [edits, setEdits] = useKept<JobControls["edits"]>(`edits of ${id}`, {});
  const [marks, setMarks] = useState(0);
  if (!job) return { error };

  const show = async (changed: Promise<Job>): Promise<void> => void (await mutate(await changed));
  const retry = (request: JobRetry = {}): Promise<void> =>
    show(once(`retry of ${id}`, (options) => transport.create<Job>(`${path}/retry`, request, options)));
  const dropEdits = (indexes: number[]): void =>
    setEdits((now) => Object.fromEntries(Object.entries(now).filter(([index]) => !indexes.includes(Number(index)))));

  const controls: JobControls = {
    job,
    version: `${job.endedAt} ${marks}`,
    edits,
    edit: (index, cells) => setEdits({ ...edits, [index]: cells }),
    show,
    retry,
    async send(indexes) {
      await retry({ items: indexes.map((index) => ({ index, vars: edits[index] })) });
      dropEdits(indexes);
    },
    async mark({ index }, arrived) {
      await show(legwork.jobs.mark(id, index, { arrived }));
      setMarks((count) => count + 1);
    },
  };
  return { controls, error };
}
