import type { ReactNode } from "react";
import type { Waiting } from "../../client/index.ts";
import { useApi } from "../api.ts";
import { ActionButton, Form, Input, textOf } from "../ui/controls.tsx";

export function Question({ runId, waiting: { id, kind, message } }: { runId: string; waiting: Waiting }): ReactNode {
  const { runs } = useApi().legwork;
  return (
    <div className="grid gap-3 rounded-lg border border-warn/40 bg-warn/5 p-3">
      <p role="alert" className="wrap-anywhere font-medium">
        {message}
      </p>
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
