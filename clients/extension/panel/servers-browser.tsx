import { type ReactNode, useEffect, useEffectEvent } from "react";
import { browser } from "wxt/browser";
import { route } from "../../../src/client/transport.ts";
import { useApi } from "../../../src/console/api.ts";
import { useKept } from "../../../src/console/kept.ts";
import { LiveView } from "../../../src/console/live/live-view.tsx";
import { Button } from "../../../src/console/ui/controls.tsx";
import { Empty, Problem } from "../../../src/console/ui/layout.tsx";
import { useAttempt } from "../../../src/console/ui/use-attempt.ts";
import { handOversItem } from "../state.ts";
import { WithSession } from "../ui/server.tsx";
import { useStored } from "../ui/use-browser.ts";
import type { InTab } from "./here.ts";

const WINDOW = { width: 1100, height: 820 };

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
  const windowUrl = `${location.pathname}#/window/${sessionId}`;
  const mayFollow = !busy && opened !== tab.url && tab.site !== undefined && tab.rule !== "never";
  return (
    <section aria-label="The server's browser" className="grid shrink-0 grid-cols-1 gap-2 border-b p-3">
      <p className="text-muted text-xs">
        This is a browser on the server, not your tab: Firefox does not let an extension work one.
      </p>
      <Problem error={error} />
      <LiveView path={route`/sessions/${sessionId}`} />
      <Button look="ghost" onClick={() => browser.windows.create({ url: windowUrl, type: "popup", ...WINDOW })}>
        Show it in a window
      </Button>
      {mayFollow && <Button onClick={open}>Go to this tab's address</Button>}
    </section>
  );
}

/** The same at full size, since nobody could sign in at a sidebar's. */
export function ServersWindow({ sessionId }: { sessionId: string }): ReactNode {
  const handOvers = useStored(handOversItem);
  const handOver = handOvers?.find((each) => each.sessionId === sessionId);
  if (!handOver) return handOvers && <Empty icon="globe" title="This browser of the server's has ended" />;
  return (
    <WithSession handOver={handOver}>
      <main className="p-3">
        <LiveView path={route`/sessions/${sessionId}`} />
      </main>
    </WithSession>
  );
}
