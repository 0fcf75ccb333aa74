import { describeDuration, describeUsage, durationOf, plural } from "../client/describe.ts";
import type { Job, Legwork } from "../client/index.ts";
import { createProgressBar } from "./progress-bar.ts";
import { stoppingOn } from "./signals.ts";
import { mark, printable, say, statusWord } from "./terminal.ts";

function endLine(job: Job): string {
  const { total, succeeded, failed, stopped } = job.counts;
  const tally = [
    `${succeeded} of ${plural(total, "row")} ${job.dryRun ? "filled in and not sent" : "done"}`,
    failed && `${failed} failed`,
    stopped && `${stopped} stopped`,
    job.skipped && `${job.skipped} skipped`,
  ];
  const cost = `${describeDuration(durationOf(job) ?? 0)}, ${describeUsage(job.usage)}`;
  const cause = job.error ? `\n${printable(job.error.message)}` : "";
  return `${statusWord(job.status)}: ${tally.filter(Boolean).join(", ")} (${cost})${cause}`;
}

/** Starts a job and shows its progress until it ends. It stops the job on `interrupted`. */
export async function followJob(
  legwork: Legwork,
  start: () => Promise<Job>,
  interrupted: AbortSignal,
  after?: number,
): Promise<Job> {
  interrupted.throwIfAborted();
  const { id } = await start();
  const bar = createProgressBar();
  async function follow(): Promise<Job> {
    for await (const { event, data } of legwork.jobs.events(id, { after })) {
      if (event === "item.finished" && data.status === "failed") {
        const warning = data.committed && !data.error?.details?.refused ? " It may have been submitted." : "";
        const place = `Row ${data.row ?? data.index + 1} (item ${data.index})`;
        bar.note(`${mark(false)} ${place}: ${printable(data.error?.message ?? "")}${warning}`);
      }
      if (event === "job.waiting" && data.resumesAt) {
        bar.note(`The site is busy or down. Trying again at ${new Date(data.resumesAt).toLocaleTimeString()}.`);
      }
      if (data.counts) bar.update(data.counts);
    }
    return legwork.jobs.get(id);
  }
  const job = await stoppingOn(interrupted, () => legwork.jobs.stop(id), follow());
  bar.end(job.counts);
  for (const note of job.notes) say(printable(note));
  say(endLine(job));
  return job;
}
