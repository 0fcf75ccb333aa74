import { useEffect, useEffectEvent } from "react";
import type { Run } from "../../client/index.ts";
import { route } from "../../client/transport.ts";
import { hasEnded } from "../../client/wait.ts";
import type { RunSettings } from "../../contract/runs.ts";
import { useApi } from "../api.ts";
import { useKept } from "../kept.ts";
import { mayHaveArrived, SEND_AGAIN } from "../replay/outcome.tsx";
import { type Attempt, useAttempt } from "../ui/use-attempt.ts";
import { type Approval, afterSending, type Draft, draftOf, EMPTY_DRAFT, requestOf, storableDraft } from "./draft.ts";
import type { Chat } from "./use-chat.ts";

const PAGE_LOST =
  "The browser has closed since the last task, so what was typed on its page is gone. Go on with the page loaded afresh?";

/** The last task that was sent, until it has succeeded. */
interface Sent {
  runId: string;
  draft: Draft;
  /** Its run has failed, and it was put back into the composer. */
  isBack?: boolean;
}

export interface Composing extends Omit<Attempt, "attempt"> {
  draft: Draft;
  setDraft(draft: Draft): void;
  approval: Approval;
  setApproval(approval: Approval): void;
  send(): Promise<void>;
  tryAgain(run: Run): Promise<void>;
}

export function useComposer(chat: Chat): Composing {
  const { legwork } = useApi();
  const { busy, error, attempt } = useAttempt();
  const [draft, setDraft] = useKept("chat draft", EMPTY_DRAFT, { storable: storableDraft });
  const [approval, setApproval] = useKept<Approval>("approval", "never", { lasting: true });
  const [sent, setSent] = useKept<Sent | undefined>("chat sent", undefined, {
    storable: (last) => last && { ...last, draft: storableDraft(last.draft) },
  });
  const lastRun = chat.runs.find(({ id }) => id === sent?.runId);
  const lastHasEnded = lastRun !== undefined && hasEnded(lastRun);

  const settle = useEffectEvent(() => {
    if (!sent || sent.isBack) return;
    if (lastRun?.status === "succeeded") return setSent(undefined);
    if (draft.task === "") setDraft(sent.draft);
    setSent({ ...sent, isBack: true });
  });
  useEffect(() => {
    if (lastHasEnded) settle();
  }, [lastHasEnded]);

  /** `earlier` is the run that this would do over again. */
  async function start(task: Draft, earlier: Run | undefined): Promise<void> {
    const request = requestOf(task, approval);
    if (earlier && mayHaveArrived(earlier) && !confirm(SEND_AGAIN)) return;
    if (!request.url && (await chat.hasLostPage()) && !confirm(PAGE_LOST)) return;
    const { id } = await chat.send(request);
    setSent({ runId: id, draft: task });
    setDraft((now) => (now === task ? afterSending(task) : now));
  }

  async function tryAgain(run: Run): Promise<void> {
    const settings = (): Promise<RunSettings> => legwork.request("GET", route`/runs/${run.id}/settings`);
    const task = run.id === sent?.runId ? sent.draft : draftOf(await settings());
    setDraft(task);
    await start(task, run);
  }

  return {
    draft,
    setDraft,
    approval,
    setApproval,
    busy,
    error,
    send: () => attempt(() => start(draft, draft.task === sent?.draft.task ? lastRun : undefined)),
    tryAgain: (run) => attempt(() => tryAgain(run)),
  };
}
