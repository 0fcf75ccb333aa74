import { type ReactNode, useEffect, useRef, useState } from "react";
import type { Waiting } from "../../client/index.ts";
import { useApi } from "../api.ts";
import { ActionButton, Button, Input } from "../ui/controls.tsx";
import { Form, textOf } from "../ui/form.tsx";
import { Caption, Pairs } from "../ui/layout.tsx";

interface QuestionProps {
  runId: string;
  waiting: Waiting;
  /** What it is about, where several may be asked at once. */
  about?: string;
}

export function Question({ runId, waiting: { id, kind, message, values = [] }, about }: QuestionProps): ReactNode {
  const { runs } = useApi().legwork;
  const box = useRef<HTMLDivElement>(null);
  // It may lie below the picture of the browser, or far above the rows of a job.
  const [isOutOfSight, setOutOfSight] = useState(false);
  useEffect(() => {
    const watcher = new IntersectionObserver((seen) => setOutOfSight(!seen.at(-1)?.isIntersecting), {
      rootMargin: "-60px 0px",
    });
    if (box.current) watcher.observe(box.current);
    return () => watcher.disconnect();
  }, []);
  return (
    <div ref={box} className="grid grid-cols-1 gap-3 rounded-lg border border-warn/40 bg-warn/5 p-3">
      {isOutOfSight && (
        <div className="fixed bottom-4 left-1/2 z-10 -translate-x-1/2">
          <Button look="primary" icon="alert" onClick={() => box.current?.scrollIntoView({ block: "center" })}>
            Waiting for you
          </Button>
        </div>
      )}
      <p role="alert" className="wrap-anywhere font-medium">
        {about && `${about}: `}
        {message}
      </p>
      {values.length > 0 && (
        <div className="grid gap-1">
          <Caption>The form holds</Caption>
          <Pairs pairs={values.map(({ field, value }) => [field, value])} />
        </div>
      )}
      {kind === "approval" ? (
        <div className="flex gap-2">
          <ActionButton look="primary" icon="check" action={() => runs.answer(runId, { id, approve: true })}>
            Approve
          </ActionButton>
          <ActionButton action={() => runs.answer(runId, { id, approve: false })}>Decline</ActionButton>
        </div>
      ) : (
        <Form submit="Answer" onSubmit={(form) => runs.answer(runId, { id, text: textOf(form, "text") })}>
          <Input name="text" aria-label="Your answer" required />
        </Form>
      )}
    </div>
  );
}
