import type { ReactNode } from "react";
import { ApiError } from "../../client/index.ts";
import { route } from "../../client/transport.ts";
import type { RecordedRecipe, Recording } from "../../contract/recordings.ts";
import { useApi, useGet } from "../api.ts";
import { Blank } from "../live/live-view.tsx";
import { OwnBrowser } from "../live/own-browser.tsx";
import { useFrame } from "../live/use-frame.ts";
import { ActionButton } from "../ui/controls.tsx";
import { Caption, Empty, Notice, Pairs, Pending } from "../ui/layout.tsx";
import { inWords } from "../ui/problems.ts";
import type { Lesson, LessonProps } from "./lesson.ts";
import { REFRESH_MS, RecordingPanel } from "./recording-panel.tsx";

const HINT = "Your mouse and keyboard go to the page. Shift+Esc gives the keyboard back to the console.";

function Browser({ lesson: { sessionId, uploads }, onChange }: LessonProps): ReactNode {
  const path = route`/sessions/${sessionId}`;
  const { frame, error } = useFrame(path);
  if (!frame) return <Blank error={error} />;
  const remember = (added: Lesson["uploads"]): void =>
    onChange({ uploads: [...uploads.filter(({ name }) => added.every((each) => each.name !== name)), ...added] });
  return <OwnBrowser path={path} frame={frame} hint={HINT} onUpload={remember} />;
}

function StepToShow({ mends }: { mends: NonNullable<Recording["mends"]> }): ReactNode {
  return (
    <div className="grid grid-cols-1 gap-1 rounded-lg bg-well/70 p-3 text-[13px]">
      <Caption>It stopped at</Caption>
      <p className="wrap-anywhere font-medium">{mends.step}</p>
      <p className="wrap-anywhere text-muted">{inWords({ message: mends.why })}</p>
      <Pairs pairs={Object.entries(mends.vars)} />
      <p className="text-muted">Show what must be done there now, with these values. The later steps stay.</p>
    </div>
  );
}

/** The live browser, with the steps growing beside it. */
export function Showing(props: LessonProps): ReactNode {
  const { lesson, onChange, onEnd } = props;
  const { sessionId, stopped } = lesson;
  const session = useApi().legwork.sessions.use(sessionId);
  const path = route`/sessions/${sessionId}/recording`;
  const { data: recording, error, mutate } = useGet<Recording>(stopped?.notLed ? undefined : path, () => REFRESH_MS);
  const discard = (): Promise<void> => session.close().then(onEnd);

  async function taught(recipe: RecordedRecipe, vars: Recording["vars"]): Promise<void> {
    // The dry try may need the saved login that this session holds.
    await session.close().finally(() => onChange({ taught: { recipe, vars } }));
  }

  async function startHere(): Promise<void> {
    await session.recording.start({ run: stopped?.runId, here: true });
    onChange({ stopped: stopped && { ...stopped, notLed: undefined } });
  }

  if (error instanceof ApiError && error.status === 404) {
    return (
      <Empty icon="clock" title="This recording has ended">
        It was left for an hour, or the server restarted.
        <span className="mt-3 block">
          <ActionButton action={discard}>Start again</ActionButton>
        </span>
      </Empty>
    );
  }
  return (
    <div className="grid grid-cols-1 lg:h-full lg:grid-cols-[1fr_20rem]">
      <section aria-label="Browser" className="min-w-0 p-3 lg:overflow-y-auto">
        <Browser {...props} />
      </section>
      <section
        aria-label="Recording"
        className="grid grid-cols-1 content-start gap-4 p-4 lg:overflow-y-auto lg:border-l"
      >
        <h1 className="font-semibold">{stopped ? "Show one step" : "Teach"}</h1>
        {stopped?.notLed && (
          <>
            <Notice>{stopped.notLed} Go to the page on which the run stopped yourself. Nothing is recorded yet.</Notice>
            <div className="flex flex-wrap gap-2">
              <ActionButton look="primary" icon="record" action={startHere}>
                Record from here
              </ActionButton>
              <ActionButton action={discard}>Discard</ActionButton>
            </div>
          </>
        )}
        {recording?.mends && <StepToShow mends={recording.mends} />}
        {recording && <RecordingPanel recording={recording} onChange={mutate} onTaught={taught} onDiscard={discard} />}
        {!recording && !stopped?.notLed && <Pending error={error} />}
      </section>
    </div>
  );
}
