import { dirname } from "node:path";
import type { Session } from "../../src/client/sessions.ts";
import type { Run } from "../../src/contract/runs.ts";
import { cases } from "../../test/gauntlet/cases.ts";
import { serveCases } from "../../test/gauntlet/site.ts";
import type { Episode } from "./episode.ts";

/** For a page's last report to arrive. */
const REPORT_WAIT_MS = 300;

interface Case {
  task?: string;
  files?: Record<string, string>;
  expect: { error?: string; report?: unknown; readHas?: string[]; download?: { name: string; contains: string } };
}

/** An answer may be in the agent's own words, so it need only hold the last word of the page's sentence: "Leeds". */
const tells = (run: Run, sentence: string): boolean =>
  JSON.stringify(run.result ?? "").includes(sentence.split(" ").at(-1)?.replace(/0$/, "") ?? sentence);

async function hasDownloaded(
  session: Session,
  { name, contains }: { name: string; contains: string },
): Promise<boolean> {
  const isThere = (await session.files()).some((file) => file.name === name);
  return isThere && (await (await session.download(name)).text()).includes(contains);
}

async function isDone({ expect }: Case, run: Run, reports: unknown[], session: Session): Promise<boolean> {
  await Bun.sleep(REPORT_WAIT_MS);
  if (expect.error) return run.status !== "succeeded" && reports.length === 0;
  if (expect.report && !Bun.deepEquals(reports.at(-1), expect.report)) return false;
  if (expect.download && !(await hasDownloaded(session, expect.download))) return false;
  return (expect.readHas ?? []).every((sentence) => tells(run, sentence));
}

async function episodeOf({ name, path }: (typeof cases)[number]): Promise<Episode | undefined> {
  const spec: Case = await Bun.file(path).json();
  const { task } = spec;
  if (!task) return undefined;
  return {
    // Counted apart, since an agent that can do nothing passes them all.
    suite: spec.expect.error ? "impossible" : "gauntlet",
    name,
    async setUp(session) {
      const site = serveCases(dirname(path));
      for (const [file, text] of Object.entries(spec.files ?? {})) await session.upload(new File([text], file));
      await session.act([{ type: "goto", url: `${site.origin}/${name}.html` }]);
      return { task, judge: (run) => isDone(spec, run, site.reports, session), [Symbol.dispose]: site.stop };
    },
  };
}

export async function gauntletEpisodes(): Promise<Episode[]> {
  return (await Promise.all(cases.map(episodeOf))).filter((episode) => episode !== undefined);
}
