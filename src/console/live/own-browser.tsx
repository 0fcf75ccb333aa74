import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import type { Upload } from "../../contract/files.ts";
import type { LiveFrame, LiveInput } from "../../contract/live.ts";
import { useApi } from "../api.ts";
import { FileButtons } from "../replay/outcome.tsx";
import { Button } from "../ui/controls.tsx";
import { Notice, Problem } from "../ui/layout.tsx";
import { asError } from "../ui/use-attempt.ts";
import { AddressBar, TabBar } from "./browser-bars.tsx";
import { BrowserFrame } from "./browser-frame.tsx";
import { createInputQueue } from "./input-queue.ts";
import { InputSurface } from "./input-surface.tsx";
import { FileChooser, PageDialog } from "./page-questions.tsx";

export const Picture = ({ frame: { jpeg, width, height } }: { frame: LiveFrame }): ReactNode => (
  <img src={`data:image/jpeg;base64,${jpeg}`} alt="The browser, live" {...{ width, height }} className="w-full" />
);

interface OwnBrowserProps {
  path: string;
  frame: LiveFrame;
  controls?: ReactNode;
  hint: string;
  /** Shift+Esc was pressed. Without this, the keyboard just leaves the page. */
  onLeave?(): void;
  onUpload?(uploads: Upload[]): void;
}

/** The browser of the session or run at `path`, in a person's hands. */
export function OwnBrowser({ path, frame, controls, hint, onLeave, onUpload }: OwnBrowserProps): ReactNode {
  const { legwork } = useApi();
  const surface = useRef<HTMLTextAreaElement>(null);
  const [refusal, setRefusal] = useState<Error>();
  const [hasKeyboard, setHasKeyboard] = useState(false);
  const enqueue = useMemo(
    () =>
      createInputQueue(
        (events) => legwork.request("POST", `${path}/input`, { events }),
        (thrown) => setRefusal(asError(thrown)),
      ),
    [legwork, path],
  );
  function send(input: LiveInput): void {
    if (input.type !== "mouse" || input.op === "down") setRefusal(undefined);
    enqueue(input);
  }

  const { dialog, chooser, notice, downloads } = frame;
  const isAsking = Boolean(dialog ?? chooser);
  const focusPage = (): void => surface.current?.focus({ preventScroll: true });
  useEffect(() => {
    if (!isAsking) surface.current?.focus({ preventScroll: true });
  }, [isAsking]);

  function toggleKeyboard(): void {
    setHasKeyboard(!hasKeyboard);
    focusPage();
  }
  const allControls = (
    <>
      <span className="pointer-coarse:contents hidden">
        <Button icon="keyboard" title="Keyboard" look={hasKeyboard ? "primary" : "plain"} onClick={toggleKeyboard} />
      </span>
      {controls}
    </>
  );
  return (
    <div className="grid grid-cols-1 gap-2">
      <BrowserFrame
        url={frame.url}
        tabs={<TabBar window={frame} send={send} />}
        bar={<AddressBar window={frame} send={send} onGo={focusPage} />}
        controls={allControls}
      >
        <div className="relative">
          <Picture frame={frame} />
          <InputSurface
            ref={surface}
            pageWidth={frame.width}
            hasKeyboard={hasKeyboard}
            send={send}
            onLeave={onLeave ?? (() => surface.current?.blur())}
          />
          {dialog && <PageDialog key={dialog.message} dialog={dialog} send={send} />}
          {chooser && <FileChooser multiple={chooser.multiple} send={send} onUpload={onUpload} />}
        </div>
      </BrowserFrame>
      {notice && <Notice>{notice}</Notice>}
      <Problem error={refusal} />
      <FileButtons files={downloads} />
      <p className="pointer-coarse:hidden text-center text-muted text-xs">{hint}</p>
      <p className="pointer-coarse:block hidden text-center text-muted text-xs">
        Tap to click, swipe to scroll, hold to drag, and pinch to zoom.
      </p>
    </div>
  );
}
