import type { ReactNode } from "react";
import type { Run } from "../../../src/client/index.ts";
import { ApiContext, useList } from "../../../src/console/api.ts";
import { Outcome, summaryOf, titleOf } from "../../../src/console/replay/outcome.tsx";
import { Button } from "../../../src/console/ui/controls.tsx";
import { Empty, Pending } from "../../../src/console/ui/layout.tsx";
import { Status, Time } from "../../../src/console/ui/status.tsx";
import { nameOfSite, siteOf } from "../state.ts";
import { useSignedLinks } from "../ui/server.tsx";

const REFRESH_MS = 3000;

function Past({ run }: { run: Run }): ReactNode {
  const site = siteOf(run.finalUrl ?? undefined);
  return (
    <details className="border-b px-4 py-2.5">
      <summary className="list-none">
        <span className="wrap-anywhere line-clamp-2 font-medium">{titleOf(run)}</span>
        <span className="mt-1 flex items-center gap-2 text-muted text-xs">
          <Status status={run.status} />
          <span className="min-w-0 flex-1 truncate">{site && nameOfSite(site)}</span>
          <Time at={run.createdAt} />
        </span>
      </summary>
      <div className="mt-2 grid grid-cols-1 gap-2">
        <Outcome run={run} />
        <p className="text-muted text-xs">{summaryOf(run)}</p>
      </div>
    </details>
  );
}

/** What has been done in this browser, in whichever tab. */
export function History(): ReactNode {
  const { items, error, loadMore } = useList<Run>("/extension/runs?limit=30", REFRESH_MS);
  const links = useSignedLinks();
  if (!items) return <Pending error={error} />;
  if (items.length === 0) return <Empty icon="clock" title="Nothing has run in this browser yet" />;
  return (
    <div className="grid grid-cols-1">
      <ApiContext value={links}>
        {items.map((run) => (
          <Past key={run.id} run={run} />
        ))}
      </ApiContext>
      {loadMore && (
        <Button look="ghost" onClick={loadMore}>
          Show more
        </Button>
      )}
    </div>
  );
}
