import { type ReactNode, useEffect, useRef } from "react";
import type { Waiting } from "../../client/index.ts";
import { useApi } from "../api.ts";
import { ActionButton, Input } from "../ui/controls.tsx";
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
  // On a phone it would lie below the picture of the browser, out of sight.
  useEffect(() => void box.current?.scrollIntoView({ block: "nearest" }), []);
  return (
    <div ref={box} className="grid scroll-my-14 grid-cols-1 gap-3 rounded-lg border border-warn/40 bg-warn/5 p-3">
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
