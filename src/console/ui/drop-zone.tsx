import { type ReactNode, useState } from "react";
import { Icon } from "./icon.tsx";

interface DropZoneProps {
  label: string;
  hint: string;
  file: File | undefined;
  onFile(file: File | undefined): void;
}

/** The unseen input covers the zone, so that dropping, clicking and the keyboard are all the browser's own. */
export function DropZone({ label, hint, file, onFile }: DropZoneProps): ReactNode {
  const [over, setOver] = useState(false);
  return (
    <div
      className={`relative grid justify-items-center gap-1 rounded-xl border-2 border-dashed p-6 text-center hover:border-accent has-focus-visible:border-accent ${over ? "border-accent bg-accent/5" : ""}`}
    >
      <Icon name={file ? "check" : "upload"} className={`size-5 ${file ? "text-good" : "text-muted"}`} />
      <p className="wrap-anywhere font-medium">{file?.name ?? `Drop ${label} here, or click to choose one`}</p>
      <p className="text-muted text-xs">{file ? `${file.size.toLocaleString()} bytes` : hint}</p>
      <input
        type="file"
        aria-label={`Choose ${label}`}
        className="absolute inset-0 size-full cursor-pointer opacity-0"
        onDragEnter={() => setOver(true)}
        onDragLeave={() => setOver(false)}
        onDrop={() => setOver(false)}
        onChange={(event) => onFile(event.target.files?.[0])}
      />
    </div>
  );
}
