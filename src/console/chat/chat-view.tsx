import { type ReactNode, useState } from "react";
import { route } from "../../client/transport.ts";
import { hasEnded } from "../../client/wait.ts";
import { useApi } from "../api.ts";
import { LiveView } from "../live/live-view.tsx";
import { ActionButton } from "../ui/controls.tsx";
import { Problem } from "../ui/layout.tsx";
import { Composer } from "./composer.tsx";
import { EMPTY_DRAFT, requestOf } from "./draft.ts";
import { Examples } from "./examples.tsx";
import { Exchange } from "./exchange.tsx";
import { useChat } from "./use-chat.ts";

export function ChatView(): ReactNode {
  const { legwork } = useApi();
  const { sessionId, runs, error, send, reload, end } = useChat();
  const [draft, setDraft] = useState(EMPTY_DRAFT);
  const active = runs.find((run) => !hasEnded(run));

  async function run(): Promise<void> {
    await send(requestOf(draft));
    setDraft({ ...EMPTY_DRAFT, approve: draft.approve });
  }

  return (
    <div className="grid lg:h-full lg:grid-cols-[26rem_1fr]">
      <section aria-label="Chat" className="flex min-h-0 min-w-0 flex-col lg:border-r">
        <div className="flex h-14 shrink-0 items-center justify-between px-4">
          <h1 className="font-semibold">Agent</h1>
          {sessionId && (
            <ActionButton look="ghost" icon="plus" action={end} title="Closes this chat's browser">
              New chat
            </ActionButton>
          )}
        </div>
        {/* A reversed column stays at its end as it grows, unless the reader has scrolled up. */}
        <div className="flex flex-1 flex-col-reverse overflow-y-auto px-4">
          {runs.length === 0 ? (
            <Examples onPick={setDraft} />
          ) : (
            <div className="mb-auto grid gap-7 pb-2">
              {runs.map((listed) => (
                <Exchange key={listed.id} listed={listed} latest={listed === runs.at(-1)} onEnd={reload} />
              ))}
            </div>
          )}
        </div>
        <div className="grid gap-2 p-4 pt-2">
          <Problem error={error} />
          <Composer
            draft={draft}
            onChange={setDraft}
            onRun={run}
            onStop={active && (() => legwork.runs.stop(active.id))}
          />
        </div>
      </section>
      <section
        aria-label="Browser"
        className={`flex min-w-0 overflow-y-auto bg-[radial-gradient(var(--color-line)_1px,transparent_1px)] bg-size-[18px_18px] p-4 max-lg:order-first lg:p-6 ${sessionId ? "" : "max-lg:hidden"}`}
      >
        <div className="m-auto w-full max-w-7xl">
          <LiveView path={sessionId && route`/sessions/${sessionId}`} />
        </div>
      </section>
    </div>
  );
}
