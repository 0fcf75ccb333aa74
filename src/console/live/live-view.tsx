import { type ReactNode, useMemo, useState } from "react";
import { useApi } from "../api.ts";
import { ActionButton } from "../ui/controls.tsx";
import { Empty, Problem } from "../ui/layout.tsx";
import { inWords } from "../ui/problems.ts";
import { asError } from "../ui/use-attempt.ts";
import { BrowserFrame } from "./browser-frame.tsx";
import { createInputQueue } from "./input-queue.ts";
import { InputSurface } from "./input-surface.tsx";
import { useControl } from "./use-control.ts";
import { useFrame } from "./use-frame.ts";

function Blank({ error }: { error?: Error }): ReactNode {
  return (
    <BrowserFrame url={undefined}>
      <div className="flex lg:aspect-16/10">
        <Empty
          icon={error ? "alert" : "globe"}
          title={error ? "The browser cannot be shown" : "The browser appears here"}
        >
          {(error && inWords(error)) ?? "Watch each step as it happens, and take over for a login or a CAPTCHA."}
        </Empty>
      </div>
    </BrowserFrame>
  );
}

function Closed({ onOpen }: { onOpen(): Promise<void> }): ReactNode {
  return (
    <BrowserFrame url={undefined} controls={<ActionButton action={onOpen}>Open it again</ActionButton>}>
      <div role="status" className="flex lg:aspect-16/10">
        <Empty icon="clock" title="The browser has closed">
          It was not used for a while, or the server restarted. Its logins are kept, but what was typed on the page is
          gone.
        </Empty>
      </div>
    </BrowserFrame>
  );
}

function Screen({ path, startsTaken }: { path: string; startsTaken: boolean }): ReactNode {
  const { legwork } = useApi();
  const { frame, error } = useFrame(path);
  const [refusal, setRefusal] = useState<Error>();
  const send = useMemo(
    () =>
      createInputQueue(
        (events) => legwork.request("POST", `${path}/input`, { events }),
        (thrown) => setRefusal(asError(thrown)),
      ),
    [legwork, path],
  );
  const { taken, isClosed, take, handBack } = useControl(path, startsTaken, (thrown) => setRefusal(asError(thrown)));

  async function toggle(): Promise<void> {
    setRefusal(undefined);
    await (taken ? handBack() : take());
  }

  if (isClosed) return <Closed onOpen={take} />;
  if (!frame) return <Blank error={error} />;
  const control = (
    <ActionButton look={taken ? "primary" : "plain"} icon="pointer" action={toggle}>
      {taken ? "Hand back" : "Take over"}
    </ActionButton>
  );
  return (
    <div className="grid gap-2">
      <BrowserFrame url={frame.url} controls={control}>
        <div className="relative">
          <img src={`data:image/jpeg;base64,${frame.jpeg}`} alt="The browser, live" className="w-full" />
          {taken && <InputSurface frame={frame} send={send} onLeave={handBack} />}
        </div>
      </BrowserFrame>
      {taken && (
        <p className="text-center text-muted text-xs">
          Your mouse and keyboard go to the page, and the agent waits. Shift+Esc hands back.
        </p>
      )}
      <Problem error={refusal} />
    </div>
  );
}

/** The browser of the session or run at `path`, live, with take-over. */
export function LiveView({
  path,
  startsTaken = false,
}: {
  path: string | undefined;
  startsTaken?: boolean;
}): ReactNode {
  return path ? <Screen key={path} path={path} startsTaken={startsTaken} /> : <Blank />;
}
