import { describeDuration, describeUsage, durationOf, plural } from "../client/describe.ts";
import type { Job, JobInput, Legwork } from "../client/index.ts";
import { createProgressBar } from "./progress-bar.ts";
import { stoppingOn } from "./signals.ts";
import { mark, printable, say, statusWord } from "./terminal.ts";

function endLine(job: Job): string {
  const { total, succeeded, failed, stopped } = job.counts;
  const tally = [
    `${succeeded} of ${plural(total, "row")} done`,
    failed && `${failed} failed`,
    stopped && `${stopped} stopped`,
  ];
  const cost = `${describeDuration(durationOf(job) ?? 0)}, ${describeUsage(job.usage)}`;
  const cause = job.error ? `\n${printable(job.error.message)}` : "";
  return `${statusWord(job.status)}: ${tally.filter(Boolean).join(", ")} (${cost})${cause}`;
}

/** Starts a job and shows its progress until it ends. It stops the job on `interrupted`. */
export async function followJob(legwork: Legwork, input: JobInput, interrupted: AbortSignal): Promise<Job> {
  interrupted.throwIfAborted();
  const { id } = await legwork.jobs.create(input);
  const bar = createProgressBar();
  async function follow(): Promise<Job> {
    for await (const { event, data } of legwork.jobs.events(id)) {
      if (event === "item.finished" && data.status === "failed") {
        const warning = data.committed ? " It may have been submitted." : "";
        bar.note(`${mark(false)} Row ${data.index + 1}: ${printable(data.error?.message ?? "")}${warning}`);
      }
      if (data.counts) bar.update(data.counts);
    }
    return legwork.jobs.get(id);
  }
  const job = await stoppingOn(interrupted, () => legwork.jobs.stop(id), follow());
  bar.end(job.counts);
  say(endLine(job));
  return job;
}
