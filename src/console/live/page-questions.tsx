// What a browser would ask in a window of its own, which no picture of the page shows.
import { type ReactNode, type SubmitEvent, useEffect, useRef } from "react";
import type { Upload } from "../../contract/files.ts";
import type { LiveWindow } from "../../contract/live.ts";
import { useApi } from "../api.ts";
import { Button, Input } from "../ui/controls.tsx";
import { Problem } from "../ui/layout.tsx";
import { useAttempt } from "../ui/use-attempt.ts";
import type { WindowProps } from "./browser-bars.tsx";

type Send = Pick<WindowProps, "send">;

interface BoxProps {
  title: string;
  onSubmit?(event: SubmitEvent<HTMLFormElement>): void;
  onCancel(): void;
  children: ReactNode;
}

function Box({ title, onSubmit, onCancel, children }: BoxProps): ReactNode {
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => form.current?.querySelector<HTMLElement>("input, [type=submit]")?.focus(), []);
  return (
    <div className="absolute inset-0 overflow-y-auto bg-ink/30 p-3">
      <form
        ref={form}
        role="alertdialog"
        aria-label={title}
        className="mx-auto grid max-w-sm grid-cols-1 gap-2 rounded-xl border bg-panel p-3 shadow-lg"
        onSubmit={onSubmit}
        onKeyDown={({ key }) => key === "Escape" && onCancel()}
      >
        <p className="text-muted text-xs">{title}</p>
        {children}
        <div className="flex justify-end gap-2">
          <Button onClick={onCancel}>Cancel</Button>
          {onSubmit && (
            <Button type="submit" look="primary">
              OK
            </Button>
          )}
        </div>
      </form>
    </div>
  );
}

export function PageDialog({ dialog, send }: Send & { dialog: NonNullable<LiveWindow["dialog"]> }): ReactNode {
  function accept(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    send({ type: "dialog", accept: true, text: new FormData(event.currentTarget).get("text")?.toString() });
  }
  return (
    <Box title="The page asks" onSubmit={accept} onCancel={() => send({ type: "dialog", accept: false })}>
      <p className="wrap-anywhere whitespace-pre-line">{dialog.message}</p>
      {dialog.type === "prompt" && <Input name="text" aria-label="Your answer" defaultValue={dialog.text} />}
    </Box>
  );
}

interface FileChooserProps extends Send {
  multiple: boolean;
  onUpload?(uploads: Upload[]): void;
}

export function FileChooser({ multiple, send, onUpload }: FileChooserProps): ReactNode {
  const { files } = useApi().legwork;
  const { busy, error, attempt } = useAttempt();
  async function give(chosen: File[]): Promise<void> {
    const uploads = await Promise.all(chosen.map((file) => files.upload(file)));
    onUpload?.(uploads);
    send({ type: "files", files: uploads.map(({ id }) => id) });
  }
  const title = `The page asks for ${multiple ? "files" : "a file"}`;
  return (
    <Box title={title} onCancel={() => send({ type: "files", files: [] })}>
      <input
        type="file"
        aria-label={title}
        aria-busy={busy}
        multiple={multiple}
        className="file:mr-2 file:h-8 file:cursor-pointer file:rounded-lg file:bg-ink file:px-3 file:font-medium file:text-canvas aria-busy:opacity-45"
        onChange={({ target }) => attempt(() => give([...(target.files ?? [])]))}
      />
      <Problem error={error} />
    </Box>
  );
}
