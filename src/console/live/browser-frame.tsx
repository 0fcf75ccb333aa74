import type { ReactNode } from "react";
import { Icon } from "../ui/icon.tsx";
import { Card } from "../ui/layout.tsx";

interface BrowserFrameProps {
  url: string | undefined;
  /** In place of the address. */
  bar?: ReactNode;
  tabs?: ReactNode;
  controls?: ReactNode;
  children: ReactNode;
}

export function BrowserFrame({ url, bar, tabs, controls, children }: BrowserFrameProps): ReactNode {
  return (
    <Card className="overflow-hidden shadow-md">
      {tabs}
      <div className={`flex min-h-12 items-center justify-end gap-2 border-b px-2.5 py-1.5 ${bar ? "flex-wrap" : ""}`}>
        {bar || (
          <p className="flex h-8 min-w-0 flex-1 items-center gap-2 rounded-lg bg-well/70 px-2.5 text-[13px] text-muted">
            <Icon name="globe" />
            <span className="truncate">{url}</span>
          </p>
        )}
        {controls}
      </div>
      {children}
    </Card>
  );
}
