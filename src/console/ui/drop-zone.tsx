import { type ChangeEvent, type ReactNode, useState } from "react";
import { Icon } from "./icon.tsx";
import { Problem } from "./layout.tsx";
import { useAttempt } from "./use-attempt.ts";

interface DropZoneProps {
  label: string;
  hint: string;
  file?: File;
  onFile(file: File): unknown;
}

/** A browser will not send a file that has changed on disk since it was chosen, so its content is taken at once. */
async function copyOf(file: File): Promise<File> {
  const content = await file.arrayBuffer().catch(() => {
    throw new Error(`${file.name} cannot be read. Close it in other programs, and choose it again.`);
  });
  return new File([content], file.name, { type: file.type });
}

/** The unseen input covers the zone, so that dropping, clicking and the keyboard are all the browser's own. */
export function DropZone({ label, hint, file, onFile }: DropZoneProps): ReactNode {
  const [over, setOver] = useState(false);
  const { error, attempt } = useAttempt();
  function take({ target }: ChangeEvent<HTMLInputElement>): void {
    const chosen = target.files?.[0];
    // Otherwise choosing the same file again, once it is mended, would not count as a change.
    target.value = "";
    if (chosen) void attempt(async () => onFile(await copyOf(chosen)));
  }
  return (
    <>
      <div
        className={`relative grid justify-items-center gap-1 rounded-xl border-2 border-dashed text-center hover:border-accent has-focus-visible:border-accent ${file ? "p-3" : "p-6"} ${over ? "border-accent bg-accent/5" : ""}`}
      >
        {!file && <Icon name="upload" className="size-5 text-muted" />}
        <p className="wrap-anywhere font-medium">{file?.name ?? `Drop ${label} here, or click to choose one`}</p>
        <p className="text-muted text-xs">{file ? "Drop it again after a change, or drop another" : hint}</p>
        <input
          type="file"
          aria-label={`Choose ${label}`}
          className="absolute inset-0 size-full cursor-pointer opacity-0"
          onDragEnter={() => setOver(true)}
          onDragLeave={() => setOver(false)}
          onDrop={() => setOver(false)}
          onChange={take}
        />
      </div>
      <Problem error={error} />
    </>
  );
}
