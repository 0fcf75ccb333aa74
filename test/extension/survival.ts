import { expect, test } from "bun:test";
import { WORLD } from "../../src/browser/tabs/frame.ts";
import { until } from "../support/server.ts";
import type { World } from "./setup.ts";

export function testSurvival({ desk, server, line, own, handOverDesk, ask, ended, crashAndRestart }: World) {
  /** One tab goes through all the mishaps. */
  let tab: Awaited<ReturnType<typeof handOverDesk>>;

  /** Saves a note. The mishap comes when the site has it, and the site answers once that is over. */
  async function saveDuring(mishap: () => unknown) {
    const over = Promise.withResolvers();
    desk.beforeAnswer = () => Promise.try(mishap).then(over.resolve, over.reject);
    const task = 'Fill "Note" with "Once", then click "Save", then wait for "Your note was saved"';
    const { id } = await server.post("/runs", { sessionId: tab.sessionId, task, approve: "never", screenshots: "off" });
    const run = await ended(id);
    expect(desk.notes, run.error?.message).toEqual(["Once"]);
    await over.promise;
    return run;
  }

  async function expectNextTaskToWork() {
    const task = `Go to ${desk.url}/`;
    await ask(task);
    const latest = async () => (await server.get("/runs?limit=1")).data[0];
    await until(async () => (await latest()).task === task);
    const { status, error } = await ended((await latest()).id);
    expect(status, error?.message).toBe("succeeded");
    expect(desk.notes).toEqual(["Once"]);
  }

  test("a run goes on after its WebSocket has dropped", async () => {
    tab = await handOverDesk();
    expect((await saveDuring(line.cut)).status).toBe("succeeded");
    expect(desk.notes).toEqual(["Once"]);
  });

  test("a page that the person opened just as the debugger left can be worked in", async () => {
    await until(async () => !(await tab.handOver()).isInUse);
    await tab.page.goto(desk.url);
    // What Chrome leaves behind then: Legwork's world, without its script.
    const session = await tab.page.createCDPSession();
    const { frameTree } = await session.send("Page.getFrameTree");
    await session.send("Page.createIsolatedWorld", { frameId: frameTree.frame.id, worldName: WORLD });
    expect((await server.get(`/sessions/${tab.sessionId}/snapshot`)).text).toContain("Ana's desk");
  });

  test("a run fails when the worker is ended, and the tab stays handed over", async () => {
    const { error } = await saveDuring(own.endWorker);
    expect(error.message).toContain("The connection to your browser was lost");
    await expectNextTaskToWork();
  });

  test("a run fails when the server is killed, and the tab stays handed over", async () => {
    expect((await saveDuring(crashAndRestart)).status).toBe("failed");
    await expectNextTaskToWork();
  });

  test("a run fails when the debugging bar is cancelled, and the server cannot come back by itself", async () => {
    // A headless browser shows no bar, so this does what its Cancel does.
    const cancel = async (tabId: number) => {
      await chrome.debugger.detach({ tabId });
      chrome.debugger.onDetach.dispatch({ tabId }, "canceled_by_user");
    };
    const first = await saveDuring(async () => void (await own.worker()).evaluate(cancel, tab.tabId));
    const second = await server.run({ sessionId: tab.sessionId, task: "Reload" });
    for (const { error } of [first, second]) expect(error.message).toContain("You cancelled the browser's debugging");
    await expectNextTaskToWork();
  });

  test("a run that waits for approval fails when its tab is closed, and the session ends", async () => {
    const { id } = await server.post("/runs", { sessionId: tab.sessionId, task: 'Click "Save"' });
    await until(async () => (await server.get(`/runs/${id}`)).status === "waiting");
    await tab[Symbol.asyncDispose]();
    expect((await ended(id)).error.message).toContain("The tab was closed");
    await until(async () => (await server.call("GET", `/sessions/${tab.sessionId}`)).status === 404);
    expect(desk.notes).toEqual([]);
  });
}
