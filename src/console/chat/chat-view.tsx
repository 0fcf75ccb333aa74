import { type ReactNode, useState } from "react";
import { route } from "../../client/transport.ts";
import { hasEnded } from "../../client/wait.ts";
import { useApi } from "../api.ts";
import { LiveView } from "../live/live-view.tsx";
import { ActionButton, Button } from "../ui/controls.tsx";
import { Problem } from "../ui/layout.tsx";
import { Composer } from "./composer.tsx";
import type { Approval, Draft } from "./draft.ts";
import { Examples } from "./examples.tsx";
import { Exchange } from "./exchange.tsx";
import { useChat } from "./use-chat.ts";
import { useComposer } from "./use-composer.ts";

export function ChatView(): ReactNode {
  const { legwork } = useApi();
  const chat = useChat();
  const composing = useComposer(chat);
  const { sessionId, runs, error, showEarlier, reload, end } = chat;
  const active = runs.find((run) => !hasEnded(run));
  const [openedByHand, setOpenedByHand] = useState<string>();

  function pick(example: Draft, approval?: Approval): void {
    composing.setDraft({ ...example, values: { ...composing.draft.values, ...example.values } });
    // An example may ask more often than its user has chosen, and never less.
    if (approval && composing.approval === "never") composing.setApproval(approval);
  }

  return (
    <div className="grid lg:h-full lg:grid-cols-[26rem_1fr]">
      <section aria-label="Chat" className="flex min-h-0 min-w-0 flex-col lg:border-r">
        <div className="flex h-14 shrink-0 items-center justify-between px-4">
          <h1 className="font-semibold">Agent</h1>
          {sessionId && (
            <ActionButton
              look="ghost"
              icon="plus"
              action={end}
              ask={active && "A task is still running. Stop it, and start a new chat?"}
              title="Closes this chat's browser"
            >
              New chat
            </ActionButton>
          )}
          {!sessionId && (
            <ActionButton
              look="ghost"
              icon="globe"
              action={() => chat.open().then(setOpenedByHand)}
              title="To sign in, or find a page, before the first task"
            >
              Open the browser
            </ActionButton>
          )}
        </div>
        {/* A reversed column stays at its end as it grows, unless the reader has scrolled up. */}
        <div className="flex flex-1 flex-col-reverse overflow-y-auto px-4">
          {runs.length === 0 ? (
            <Examples onPick={pick} />
          ) : (
            <div className="mb-auto grid grid-cols-1 gap-7 pb-2">
              {showEarlier && <Button onClick={showEarlier}>Show earlier turns</Button>}
              {runs.map((listed) => (
                <Exchange
                  key={listed.id}
                  listed={listed}
                  latest={listed === runs.at(-1)}
                  replayHref={`#/runs/${listed.id}`}
                  onEnd={reload}
                  onTryAgain={active ? undefined : composing.tryAgain}
                />
              ))}
            </div>
          )}
        </div>
        <div className="grid gap-2 p-4 pt-2">
          <Problem error={error} />
          <Composer {...composing} onStop={active && (() => legwork.runs.stop(active.id))} />
        </div>
      </section>
      <section
        aria-label="Browser"
        className={`flex min-w-0 overflow-y-auto bg-[radial-gradient(var(--color-line)_1px,transparent_1px)] bg-size-[18px_18px] p-4 max-lg:order-first lg:p-6 ${sessionId ? "" : "max-lg:hidden"}`}
      >
        <div className="m-auto w-full max-w-7xl">
          <LiveView
            key={openedByHand}
            path={sessionId && route`/sessions/${sessionId}`}
            startsTaken={sessionId === openedByHand}
          />
        </div>
      </section>
    </div>
  );
}
