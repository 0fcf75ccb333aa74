import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import type { Run, RunRequest } from "../../../src/client/index.ts";
import { route } from "../../../src/client/transport.ts";
import { hasEnded } from "../../../src/client/wait.ts";
import { useApi, useGet, useList } from "../../../src/console/api.ts";
import { Composer } from "../../../src/console/chat/composer.tsx";
import { Exchange } from "../../../src/console/chat/exchange.tsx";
import type { Chat } from "../../../src/console/chat/use-chat.ts";
import { useComposer } from "../../../src/console/chat/use-composer.ts";
import { once } from "../../../src/console/once.ts";
import { Button } from "../../../src/console/ui/controls.tsx";
import { Empty, Pending, Problem } from "../../../src/console/ui/layout.tsx";
import { useAttempt } from "../../../src/console/ui/use-attempt.ts";
import { order } from "../orders.ts";
import { approvalItem, intentItem } from "../state.ts";
import { usePaired } from "../ui/server.tsx";
import { useApproval } from "../ui/settings.tsx";
import { useStored } from "../ui/use-browser.ts";
import type { InTab } from "./here.ts";
import { SUMMARY, saveTable } from "./quick-actions.ts";

const TURNS_A_PAGE = 20;
const REFRESH_MS = 3000;

const useReplayHref = (): ((id: string) => string) => {
  const { url } = usePaired();
  return (id) => `${url}/#/runs/${id}`;
};

/** A handed-over tab is one session, and so one chat. */
function useTabChat({ handOver: { sessionId, tabId, isRelayed } }: InTab): Chat {
  const { runs, sessions } = useApi().legwork;
  const { items = [], error, loadMore, reload } = useList<Run>(`/runs?limit=${TURNS_A_PAGE}`, REFRESH_MS);
  async function send(request: RunRequest): Promise<Run> {
    const input = { ...request, approve: await approvalItem.getValue(), screenshots: "failures" as const };
    return once(`task in ${sessionId}`, (options) => runs.create(input, options)).finally(reload);
  }
  return {
    sessionId,
    runs: items.toReversed(),
    error,
    showEarlier: loadMore,
    hasLostPage: async () => !isRelayed && (await sessions.get(sessionId)).status === "idle",
    open: async () => sessionId,
    send,
    reload: () => void reload(),
    end: () => order({ type: "takeBack", tabId }),
  };
}

export function ChatView(here: InTab): ReactNode {
  const { tab, handOver } = here;
  const { runs, sessions } = useApi().legwork;
  const chat = useTabChat(here);
  const composing = useComposer(chat);
  const approval = useApproval();
  const replayHref = useReplayHref();
  const quick = useAttempt();
  const [saved, setSaved] = useState<string>();
  const active = chat.runs.find((run) => !hasEnded(run));

  const act = (wish: string): Promise<void> =>
    quick.attempt(async () => {
      setSaved(undefined);
      const session = sessions.use(handOver.sessionId);
      if (!handOver.isRelayed) await session.act([{ type: "goto", url: tab.url }]);
      if (wish === "table") setSaved(await saveTable(session, tab.title));
      else await chat.send(SUMMARY);
    });
  const intent = useStored(intentItem);
  const wish = intent?.tabId === tab.id && !intent.wish.startsWith("/") ? intent.wish : undefined;
  const grant = useEffectEvent(act);
  useEffect(() => {
    if (wish) void intentItem.removeValue().then(() => grant(wish));
  }, [wish]);

  // The tab is left first, which needs no server.
  const stop = (run: Run): Promise<unknown> => order({ type: "stop", tabId: tab.id }).then(() => runs.stop(run.id));

  return (
    <>
      {/* A reversed column stays at its end as it grows, unless the reader has scrolled up. */}
      <div className="flex min-h-40 flex-1 flex-col-reverse overflow-y-auto px-3 pt-3">
        {chat.runs.length === 0 ? (
          <Empty icon="pointer" title="What should be done here?">
            Ask about this page, or say what to do in it.
          </Empty>
        ) : (
          <div className="mb-auto grid grid-cols-1 gap-7 pb-2">
            {chat.showEarlier && <Button onClick={chat.showEarlier}>Show earlier turns</Button>}
            {chat.runs.map((listed) => (
              <Exchange
                key={listed.id}
                listed={listed}
                latest={listed === chat.runs.at(-1)}
                replayHref={replayHref(listed.id)}
                onEnd={chat.reload}
                onTryAgain={active || listed.recipeId ? undefined : composing.tryAgain}
              />
            ))}
          </div>
        )}
      </div>
      <div className="grid shrink-0 grid-cols-1 gap-2 p-3 pt-2">
        <Problem error={quick.error ?? chat.error} />
        {saved && (
          <p role="status" className="wrap-anywhere text-good">
            {saved}
          </p>
        )}
        {!active && (
          <div className="flex gap-1">
            <Button look="ghost" icon="pencil" disabled={quick.busy} onClick={() => act("summarise")}>
              Summarise
            </Button>
            <Button look="ghost" icon="table" disabled={quick.busy} onClick={() => act("table")}>
              Table as CSV
            </Button>
          </div>
        )}
        <Composer
          {...composing}
          approval={approval}
          setApproval={(chosen) => approvalItem.setValue(chosen)}
          onStop={active && (() => stop(active))}
        />
      </div>
    </>
  );
}

/** One run with its steps, such as a job's row. */
export function RunView({ id }: { id: string }): ReactNode {
  const { data: run, error, mutate } = useGet<Run>(route`/runs/${id}`);
  const replayHref = useReplayHref();
  if (!run) return <Pending error={error} />;
  return (
    <div className="grid grid-cols-1 justify-items-start gap-3 p-3 *:last:w-full">
      <Button look="ghost" icon="left" onClick={() => history.back()}>
        Back
      </Button>
      <Exchange listed={run} latest replayHref={replayHref(id)} onEnd={mutate} />
    </div>
  );
}
