import { type ReactNode, useEffect, useEffectEvent } from "react";
import { route } from "../../../src/client/transport.ts";
import { useApi } from "../../../src/console/api.ts";
import { useKept } from "../../../src/console/kept.ts";
import { LiveView } from "../../../src/console/live/live-view.tsx";
import { Button } from "../../../src/console/ui/controls.tsx";
import { Problem } from "../../../src/console/ui/layout.tsx";
import { useAttempt } from "../../../src/console/ui/use-attempt.ts";
import type { InTab } from "./here.ts";

/** Where a tab cannot be relayed: the server's browser, live. It starts at the tab's address. */
export function ServersBrowser({ tab, handOver: { sessionId } }: InTab): ReactNode {
  const { sessions } = useApi().legwork;
  const { error, busy, attempt } = useAttempt();
  const [opened, setOpened] = useKept<string | undefined>(`address in ${sessionId}`, undefined, { lasting: true });
  const open = (): Promise<void> =>
    attempt(async () => {
      await sessions.use(sessionId).act([{ type: "goto", url: tab.url }]);
      setOpened(tab.url);
    });
  const openFirst = useEffectEvent(() => opened === undefined && open());
  useEffect(() => void openFirst(), []);
  const mayFollow = !busy && opened !== tab.url && tab.site !== undefined && tab.rule !== "never";
  return (
    <section aria-label="The server's browser" className="grid shrink-0 grid-cols-1 gap-2 border-b p-3">
      <p className="text-muted text-xs">
        This is a browser on the server, not your tab: Firefox does not let an extension work one.
      </p>
      <Problem error={error} />
      <LiveView path={route`/sessions/${sessionId}`} />
      {mayFollow && <Button onClick={open}>Go to this tab's address</Button>}
    </section>
  );
}
