import type { Agent } from "../agent/host.ts";
import { LegworkError } from "../base/errors.ts";
import type { Recipe } from "../contract/recipes.ts";
import type { FinishRequest, RecordedRecipe, RecorderImport, RecordingRequest } from "../contract/recordings.ts";
import type { RecipeLibrary } from "../recipes/library.ts";
import type { Context } from "../runs/context.ts";
import { inBackground } from "../runs/failures.ts";
import type { LiveSession } from "../runs/sessions/live-session.ts";
import type { Principal } from "../runs/tenants/principal.ts";
import { runsIn } from "./as-run.ts";
import { recipeOfRecorder } from "./devtools/convert.ts";
import { type LeadParts, leadToStop } from "./lead.ts";
import { OpenRecording } from "./recording.ts";

/** A recording keeps its browser from the pool, so one that has been left for this long is dropped. */
const IDLE_MS = 60 * 60_000;
const SWEEP_MS = 60_000;

/** Each session has one recording at most. */
export interface Recordings {
  start(principal: Principal, session: LiveSession, request: RecordingRequest): Promise<OpenRecording>;
  /** Throws `not_found` if the session has none. */
  of(session: LiveSession): OpenRecording;
  /** A finish that is refused leaves the recording as it is. */
  finish(principal: Principal, session: LiveSession, request: FinishRequest): Promise<RecordedRecipe>;
  drop(session: LiveSession): Promise<void>;
  /** Makes a recipe of what the Recorder of Chrome's DevTools has exported. */
  import(principal: Principal, file: RecorderImport): Promise<Recipe>;
}

export function createRecordings(
  context: Context,
  parts: LeadParts & { agent: Agent; recipes: RecipeLibrary },
): Recordings {
  const { agent, recipes } = parts;
  const open = new WeakMap<LiveSession, { recording: OpenRecording; sweep: Timer }>();

  function of(session: LiveSession): OpenRecording {
    const { recording } = open.get(session) ?? {};
    if (recording) return recording;
    throw new LegworkError("not_found", "The session is recording nothing. Start with POST /sessions/:id/recording.");
  }

  async function drop(session: LiveSession): Promise<void> {
    const { recording, sweep } = open.get(session) ?? {};
    if (!recording) return;
    open.delete(session);
    clearInterval(sweep);
    using _lease = recording.lease;
    try {
      await recording.recorder.stop();
    } finally {
      session.isRecording = false;
    }
    const hasSent =
      recording.mending &&
      [...recording.review().writes.values()].some(({ kind, fate }) => kind === "work" && fate !== "refused");
    if (hasSent) await recording.mending?.onSent();
  }

  function refuseIfBusy(session: LiveSession): void {
    const [busyWith] = session.pending;
    if (busyWith)
      throw new LegworkError("session_busy", `The session is working on ${busyWith}. Wait for its end, or stop it.`);
    if (session.isRecording)
      throw new LegworkError("conflict", "The session is recording already. Finish or drop that first.");
  }

  return {
    of,
    drop,
    import: async ({ tenantId }, file) => recipes.record(tenantId, recipeOfRecorder(file)),
    async start(principal, session, request) {
      refuseIfBusy(session);
      const mending =
        request.run === undefined
          ? undefined
          : await leadToStop(parts, principal, session, { ...request, run: request.run });
      return session.takeTurn(async () => {
        refuseIfBusy(session);
        using stack = new DisposableStack();
        session.isRecording = true;
        stack.defer(() => {
          session.isRecording = false;
        });
        const lease = stack.use(await session.lease());
        const { browser } = lease;
        const { url } = request;
        const opened =
          url === undefined ? undefined : await browser.driver.act({ type: "goto", url }, { files: session.folder });
        if (opened?.result.ok === false) throw LegworkError.of(opened.result.error);
        const recorder = await browser.driver.record(session.folder);
        const recording = new OpenRecording(session, lease, recorder, runsIn(agent, session, browser), mending);
        const isOver = (): boolean => session.screen.closed.aborted || performance.now() - recorder.activeAt > IDLE_MS;
        const sweep = setInterval(() => isOver() && inBackground(drop(session), context.log), SWEEP_MS).unref();
        open.set(session, { recording, sweep });
        stack.move();
        return recording;
      });
    },
    finish: (principal, session, request) =>
      session.takeTurn(async () => {
        const recording = of(session);
        const { recipe, notes } = await recording.finish(request);
        const saved = await recipes.record(principal.tenantId, recipe, recording.mending?.recipe);
        await drop(session);
        return { ...saved, notes };
      }),
  };
}
