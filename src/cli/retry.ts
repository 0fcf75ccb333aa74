import type { JobRetry, Legwork } from "../client/index.ts";
import { route } from "../client/transport.ts";
import { type JobSettings, jobRetrySchema } from "../contract/jobs.ts";
import { type ConnectFlags, connect } from "./connect.ts";
import { followJob } from "./follow-job.ts";
import { checkWritable, saveResults } from "./job-results.ts";
import type { Product } from "./product.ts";
import { interruption } from "./signals.ts";
import { hostsIn, readJson, type TaskFlags } from "./task-flags.ts";
import { typedHosts } from "./typed-hosts.ts";

export interface RetryFlags extends ConnectFlags, Pick<TaskFlags, "var" | "with" | "out" | "downloads" | "json"> {
  item?: number[];
  force?: boolean;
}

async function retryOf(flags: RetryFlags): Promise<JobRetry> {
  if (flags.var && !flags.item) throw new Error("--var mends chosen rows, so it needs --item.");
  const base = flags.with ? await readJson("--with", flags.with, jobRetrySchema) : {};
  const items = flags.item?.map((index) => ({ index, vars: flags.var })) ?? base.items;
  return { ...base, items, force: flags.force ?? base.force };
}

/** The hosts that were typed for the job, which this command may reach as that one did. No model's choice counts. */
async function hostsOf(product: Product, id: string, flags: RetryFlags): Promise<string[]> {
  if (flags.server) return [];
  await using connection = await connect(product, {}, []);
  const { legwork } = connection;
  const settings = await legwork.request<JobSettings>("GET", route`/jobs/${id}/settings`);
  // The settings hold no `actions`, so the address that those begin at is taken from the runs.
  const starts: string[] = [];
  for (const run of (await legwork.runs.list({ jobId: id })).data) {
    const [first] = await legwork.runs.steps(run.id);
    if (first && first.snapshot === undefined) starts.push(String(first.action.url));
  }
  return [...hostsIn(settings), ...typedHosts(starts)];
}

/** The id of an ended job's last event, so that its earlier failures are not told again. */
async function lastEventOf(legwork: Legwork, id: string): Promise<number | undefined> {
  if ((await legwork.jobs.get(id)).endedAt === null) return undefined;
  return (await Array.fromAsync(legwork.jobs.events(id))).at(-1)?.id;
}

export async function retry(product: Product, id: string, flags: RetryFlags): Promise<void> {
  const out = flags.out ?? `${id}.results.csv`;
  const request = await retryOf(flags);
  await checkWritable(out);
  const interrupted = interruption();
  await using connection = await connect(product, flags, await hostsOf(product, id, flags));
  const { legwork } = connection;
  const after = await lastEventOf(legwork, id);
  const ended = await followJob(legwork, () => legwork.jobs.retry(id, request), interrupted, after);
  await saveResults(legwork, ended, { ...flags, out });
}
