import type { ReactNode } from "react";
import { Icon } from "../ui/icon.tsx";
import { Card } from "../ui/layout.tsx";

interface BrowserFrameProps {
  url: string | undefined;
  controls?: ReactNode;
  children: ReactNode;
}

export function BrowserFrame({ url, controls, children }: BrowserFrameProps): ReactNode {
  return (
    <Card className="overflow-hidden shadow-md">
      <div className="flex h-12 items-center gap-2 border-b px-2.5">
        <p className="flex h-8 min-w-0 flex-1 items-center gap-2 rounded-lg bg-well/70 px-2.5 text-[13px] text-muted">
          <Icon name="globe" />
          <span className="truncate">{url}</span>
        </p>
        {controls}
      </div>
      {children}
    </Card>
  );
}
