import { type ReactNode, useState } from "react";
import { ActionButton } from "../ui/controls.tsx";
import { Empty, Problem } from "../ui/layout.tsx";
import { inWords } from "../ui/problems.ts";
import { asError } from "../ui/use-attempt.ts";
import { BrowserFrame } from "./browser-frame.tsx";
import { OwnBrowser, Picture } from "./own-browser.tsx";
import { useControl } from "./use-control.ts";
import { useFrame } from "./use-frame.ts";

export function Blank({ error, controls }: { error?: Error; controls?: ReactNode }): ReactNode {
  return (
    <BrowserFrame url={undefined} controls={controls}>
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
  const { frame, error } = useFrame(path);
  const [refusal, setRefusal] = useState<Error>();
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
  const hint = "Your mouse and keyboard go to the page, and the agent waits. Shift+Esc hands back.";
  return (
    <div className="grid grid-cols-1 gap-2">
      {taken ? (
        <OwnBrowser path={path} frame={frame} controls={control} hint={hint} onLeave={handBack} />
      ) : (
        <BrowserFrame url={frame.url} controls={control}>
          <Picture frame={frame} />
        </BrowserFrame>
      )}
      <Problem error={refusal} />
    </div>
  );
}

interface LiveViewProps {
  path: string | undefined;
  startsTaken?: boolean;
}

/** The browser of the session or run at `path`, live, with take-over. */
export function LiveView({ path, startsTaken = false }: LiveViewProps): ReactNode {
  return path ? <Screen key={path} path={path} startsTaken={startsTaken} /> : <Blank />;
}
