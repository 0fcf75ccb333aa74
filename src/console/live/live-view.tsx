import { type ReactNode, useEffect, useMemo, useState } from "react";
import { useApi } from "../api.ts";
import { ActionButton } from "../ui/controls.tsx";
import { Empty, Problem } from "../ui/layout.tsx";
import { asError } from "../ui/use-attempt.ts";
import { BrowserFrame } from "./browser-frame.tsx";
import { createInputQueue } from "./input-queue.ts";
import { InputSurface } from "./input-surface.tsx";
import { useFrame } from "./use-frame.ts";

function Blank({ error }: { error?: Error }): ReactNode {
  return (
    <BrowserFrame url={undefined}>
      <div className="flex lg:aspect-16/10">
        <Empty
          icon={error ? "alert" : "globe"}
          title={error ? "The browser cannot be shown" : "The browser appears here"}
        >
          {error?.message ?? "Watch each step as it happens, and take over for a login or a CAPTCHA."}
        </Empty>
      </div>
    </BrowserFrame>
  );
}

function Screen({ path }: { path: string }): ReactNode {
  const { legwork } = useApi();
  const { frame, error } = useFrame(path);
  const [taken, setTaken] = useState(false);
  const [refusal, setRefusal] = useState<Error>();
  const send = useMemo(
    () =>
      createInputQueue(
        (events) => legwork.request("POST", `${path}/input`, { events }),
        (thrown) => setRefusal(asError(thrown)),
      ),
    [legwork, path],
  );
  // Handing back is the clean-up of having taken over, so that leaving the view also frees the agent.
  useEffect(() => {
    if (!taken) return;
    return () => {
      legwork
        .request("POST", `${path}/control`, { taken: false })
        .catch((thrown: unknown) => setRefusal(asError(thrown)));
    };
  }, [legwork, path, taken]);

  async function toggle(): Promise<void> {
    setRefusal(undefined);
    if (!taken) await legwork.request("POST", `${path}/control`, { taken: true });
    setTaken(!taken);
  }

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
          {taken && <InputSurface frame={frame} send={send} onLeave={() => setTaken(false)} />}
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
export function LiveView({ path }: { path: string | undefined }): ReactNode {
  return path ? <Screen key={path} path={path} /> : <Blank />;
}
