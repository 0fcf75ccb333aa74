import type { ReactNode } from "react";
import type { JobCounts } from "../../contract/jobs.ts";

const PARTS: [keyof JobCounts, string][] = [
  ["succeeded", "bg-good"],
  ["failed", "bg-bad"],
  ["stopped", "bg-muted/50"],
  ["running", "bg-busy/50"],
];

export function Progress({ counts }: { counts: JobCounts }): ReactNode {
  return (
    <div
      role="progressbar"
      aria-label="Rows done"
      aria-valuemax={counts.total}
      aria-valuenow={counts.succeeded + counts.failed}
      className="flex h-2 min-w-24 flex-1 overflow-hidden rounded-full bg-line"
    >
      {PARTS.map(([status, colour]) => (
        <div
          key={status}
          className={`motion-safe:transition-[width] ${colour}`}
          style={{ width: `${(100 * counts[status]) / counts.total}%` }}
        />
      ))}
    </div>
  );
}
