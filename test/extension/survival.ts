import { expect, test } from "bun:test";
import { until } from "../support/server.ts";
import type { World } from "./setup.ts";

export function testSurvival({ desk, server, line, own, panel, handOverDesk, ask, ended, crashAndRestart }: World) {
  /** Saves a note. The mishap comes when the site has it, and the site answers once that is over. */
  async function saveDuring(sessionId: string, mishap: () => unknown) {
    const over = Promise.withResolvers();
    desk.beforeAnswer = () => Promise.try(mishap).then(over.resolve, over.reject);
    const task = 'Fill "Note" with "Once", then click "Save", then wait for "Your note was saved"';
    const { id } = await server.post("/runs", { sessionId, task, approve: "never", screenshots: "off" });
    await over.promise;
    return ended(id);
  }

  async function expectNextTaskToWork() {
    await ask(`Go to ${desk.url}/rota`);
    await panel.sees("Succeeded");
    expect(desk.notes).toEqual(["Once"]);
  }

  test("a run goes on after its WebSocket has dropped", async () => {
    await using tab = await handOverDesk();
    expect((await saveDuring(tab.sessionId, line.cut)).status).toBe("succeeded");
    expect(desk.notes).toEqual(["Once"]);
  });

  test("a run fails when the worker is ended, and the tab stays handed over", async () => {
    await using tab = await handOverDesk();
    const { error } = await saveDuring(tab.sessionId, async () => (await own.worker()).close());
    expect(error.message).toContain("The connection to your browser was lost");
    await expectNextTaskToWork();
  });

  test("a run fails when the server is killed, and the tab stays handed over", async () => {
    await using tab = await handOverDesk();
    expect((await saveDuring(tab.sessionId, crashAndRestart)).status).toBe("failed");
    await expectNextTaskToWork();
  });

  test("a run fails when the debugging bar is cancelled, and the server cannot come back by itself", async () => {
    await using tab = await handOverDesk();
    // A headless browser shows no bar, so this does what its Cancel does.
    const cancel = async (tabId: number) => {
      await chrome.debugger.detach({ tabId });
      chrome.debugger.onDetach.dispatch({ tabId }, "canceled_by_user");
    };
    const first = await saveDuring(tab.sessionId, async () => void (await own.worker()).evaluate(cancel, tab.tabId));
    const second = await server.run({ sessionId: tab.sessionId, task: "Reload" });
    for (const { error } of [first, second]) expect(error.message).toContain("You cancelled the browser's debugging");
    await expectNextTaskToWork();
  });

  test("a run fails when its tab is closed, and the session ends", async () => {
    const tab = await handOverDesk();
    const { error } = await saveDuring(tab.sessionId, tab[Symbol.asyncDispose]);
    expect(error.message).toContain("The tab was closed");
    await until(async () => (await server.call("GET", `/sessions/${tab.sessionId}`)).status === 404);
    expect(desk.notes).toEqual(["Once"]);
  });
}
