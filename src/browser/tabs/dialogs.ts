import type { CDPSession } from "puppeteer";
import type { Tab } from "./tab.ts";

/** Records a tab's native dialogs and answers them, since they would otherwise hang it. */
export function answerDialogs(session: CDPSession, tab: Tab): void {
  const { owner } = tab;
  session.on("Page.windowOpen", ({ userGesture }) => {
    owner.journal.isPopupUnasked = !userGesture || owner.journal.hasNavigated;
    owner.journal.promised.tab = performance.now();
  });
  session.on("Page.javascriptDialogOpening", ({ type, message, defaultPrompt }) => {
    if (owner.script?.hasTurn) return owner.script.takeDialog(session);
    const { answer } = owner.journal;
    const accepted = answer?.accept ?? (type === "alert" || type === "beforeunload");
    const dialog = { type, message: owner.redact(message), accepted, answered: answer !== undefined };
    owner.journal.addDialog(dialog);
    if (owner.person?.takeDialog(session, dialog, defaultPrompt ?? "")) return;
    if (type === "beforeunload" && !accepted) tab.main.enter("idle");
    // The dialog may have gone with its page.
    session
      .send("Page.handleJavaScriptDialog", { accept: accepted, promptText: answer?.text ?? defaultPrompt ?? "" })
      .catch(() => undefined);
  });
}
