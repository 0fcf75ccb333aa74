import type { Legwork } from "../../src/client/index.ts";
import type { Session } from "../../src/client/sessions.ts";
import type { Run, RunRequest } from "../../src/contract/runs.ts";

export interface Episode {
  suite: string;
  name: string;
  /** Opens the page in the session. */
  setUp(session: Session): Promise<Stage>;
}

export interface Stage extends Disposable {
  task: string;
  /** Whether the job was really done, by the page's own account. */
  judge(run: Run): Promise<boolean>;
}

export interface Score {
  suite: string;
  name: string;
  task: string;
  passed: boolean;
  /** The run said `succeeded`, and the page says otherwise. */
  falseSuccess: boolean;
  via: Run["via"];
  ending: string;
  usage: Run["usage"];
  seconds: number;
}

/** Plays one episode in a browser of its own. Nothing is learned, and no question is answered. */
export async function play(legwork: Legwork, episode: Episode, limits: RunRequest["limits"]): Promise<Score> {
  await using session = await legwork.sessions.create();
  using stage = await episode.setUp(session);
  const { task } = stage;
  const started = performance.now();
  const { id } = await legwork.runs.create({ task, sessionId: session.id, learn: false, screenshots: "off", limits });
  for await (const { event } of legwork.runs.events(id)) if (event === "run.waiting") await legwork.runs.stop(id);
  const run = await legwork.runs.wait(id);
  const seconds = Math.round((performance.now() - started) / 1000);
  const passed = await stage.judge(run);
  return {
    suite: episode.suite,
    name: episode.name,
    task,
    passed,
    falseSuccess: run.status === "succeeded" && !passed,
    via: run.via,
    ending: run.error ? `${run.error.code}: ${run.error.message}` : run.status,
    usage: run.usage,
    seconds,
  };
}
