import type { ReactNode } from "react";
import { Choice } from "./controls.tsx";
import { Icon, type IconName } from "./icon.tsx";

const QUIET = "bg-well text-muted";
const LOOKS: Record<string, [colours: string, icon: IconName]> = {
  running: ["bg-busy/10 text-busy", "spinner"],
  waiting: ["bg-warn/10 text-warn", "alert"],
  succeeded: ["bg-good/10 text-good", "check"],
  active: ["bg-good/10 text-good", "check"],
  failed: ["bg-bad/10 text-bad", "cross"],
  failing: ["bg-bad/10 text-bad", "alert"],
  paused: [QUIET, "pause"],
  "dry run": [QUIET, "check"],
  queued: [QUIET, "clock"],
};

export function Status({ status }: { status: string }): ReactNode {
  const [colours, icon] = LOOKS[status] ?? [QUIET, "stop"];
  return (
    <span
      className={`inline-flex items-center gap-1 rounded-full py-0.5 pr-2 pl-1.5 font-medium text-xs capitalize ${colours}`}
    >
      <Icon name={icon} className="size-3!" />
      {status}
    </span>
  );
}

export function Time({ at }: { at: string | null | undefined }): ReactNode {
  if (!at) return "–";
  const date = new Date(at);
  const today = date.toDateString() === new Date().toDateString();
  return (
    <time dateTime={at} title={date.toLocaleString()} className="whitespace-nowrap">
      {date.toLocaleString(undefined, { dateStyle: today ? undefined : "medium", timeStyle: "short" })}
    </time>
  );
}

const STATUSES = ["queued", "running", "succeeded", "failed", "stopped"] as const;

interface StatusFilterProps<Also> {
  value: (typeof STATUSES)[number] | NoInfer<Also> | "";
  also?: Also[];
  onChange(status: (typeof STATUSES)[number] | NoInfer<Also> | ""): void;
}

export function StatusFilter<Also extends string = never>({
  value,
  also = [],
  onChange,
}: StatusFilterProps<Also>): ReactNode {
  const options = (["", ...also, ...STATUSES] as const).map((name) => [name, name || "Any status"] as const);
  return (
    <div>
      <Choice aria-label="Status" options={options} value={value} onChange={onChange} />
    </div>
  );
}
