import { expect, test } from "bun:test";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { viewerOf } from "../console/viewer.ts";
import { scratchFolder } from "../support/browser.ts";
import { decide } from "../support/scripted-model.ts";
import { until } from "../support/server.ts";
import type { World } from "./setup.ts";
import { LOGIN } from "./site.ts";

export function testPanel({ desk, model, server, line, own, panel, openDesk, handOverDesk, ask }: World) {
  test("it is paired with a code from the console, which works once", async () => {
    await using page = await own.browser.newPage({ type: "window" });
    const operator = await viewerOf(page, server.origin);
    await page.goto(`${server.origin}/#/extension`);
    await operator.type("API key", server.key);
    await operator.press("Sign in");
    await operator.press("Download for Chrome");
    await operator.press("Pair a browser");
    await operator.sees("The code works once");
    const [code] = (await operator.text()).match(/\w{4}-\w{4}-\w{4}/)!;

    await panel.type("Server address", `${new URL(line.origin).host}/#/extension`);
    await panel.type("Pairing code", "0000-0000-0000");
    await panel.press("Pair");
    await panel.sees("That code is wrong");
    await panel.type("Pairing code", code.toLowerCase());
    await panel.press("Pair");
    await panel.sees("Connected");

    const again = { body: { code, name: "Again" }, as: null, headers: { origin: own.origin } };
    expect((await server.call("POST", "/extension/pair", again)).status).toBe(401);
    const { credential } = (await own.inExtension(() => chrome.storage.local.get())).pairing;
    expect((await server.call("GET", "/extension", { as: credential })).body.name).toBe("Chrome on Linux");
    expect((await server.call("GET", "/runs", { as: credential })).status).toBe(401);
    expect((await server.call("GET", "/extension", { as: credential, headers: { origin: desk.url } })).status).toBe(
      401,
    );
    const zip = await until(() =>
      Bun.file(join(own.downloads, "legwork-chrome.zip"))
        .bytes()
        .catch(() => undefined),
    );
    expect(Object.keys(unzipSync(zip))).toContain("manifest.json");
  });

  test("a task asks, waits for approval and is done behind the person's own sign-in", async () => {
    await using tab = await openDesk();
    await tab.page.type("input", "correct horse\n");
    await panel.sees("Front desk");
    await panel.press("Allow once");
    const save = [
      { type: "fill", target: { name: "Note" }, value: "Towels for 12" },
      { type: "click", target: { name: "Save" } },
    ];
    model.play({
      decision: [
        { thought: "The room is not named.", actions: [{ type: "ask", question: "For which room?" }] },
        decide(...save),
        decide({ type: "done", result: "Noted for room 12", evidence: ["Your note was saved"] }),
      ],
    });
    await ask("Leave a note that a room needs towels");
    await panel.sees("The room is not named.");
    await panel.type("Your answer", "Room 12");
    await panel.press("Answer");
    await panel.sees("The form holds");
    expect(desk.notes).toEqual([]);
    await panel.press("Approve");
    await panel.sees("Succeeded");
    expect(await panel.text()).toContain("Noted for room 12");
    expect(desk.notes).toEqual(["Towels for 12"]);
    expect(await tab.page.title()).toBe("Saved");

    const prompts = model.calls.map(({ raw }) => raw).join();
    expect(prompts).toContain("Ana's desk");
    for (const unsent of [LOGIN, "only-in-markup"]) expect(prompts).not.toContain(unsent);
    const groups = () => own.inExtension(() => chrome.tabGroups.query({ title: "Legwork" }));
    expect(await groups()).toHaveLength(1);
    await panel.press("Take back");
    await until(async () => (await groups()).length + (await server.get("/sessions")).data.length === 0);
    await panel.follow("History");
    await panel.sees("Leave a note that a room needs towels");
  });

  test("Stop leaves the tab, and only the panel lets work go on in it", async () => {
    await using tab = await handOverDesk();
    await ask('Wait 50 seconds, then fill "Note" with "Late", then click "Save"');
    await panel.sees("Legwork is in this tab");
    await panel.press("Stop");
    await until(async () => (await server.get(`/runs?sessionId=${tab.sessionId}`)).data[0].status === "stopped");
    const { error } = await server.run({ sessionId: tab.sessionId, task: 'Click "Save"', approve: "never" });
    expect(error.message).toContain("You stopped Legwork in this tab");

    await ask('Click "Rota", then wait for "Marek is on nights"');
    await panel.sees("Succeeded");
    expect((await tab.handOver()).opened).toHaveLength(1);
    expect(desk.notes).toEqual([]);
  });

  test("another site is not asked for until the person allows it", async () => {
    await using tab = await handOverDesk();
    const question = `Let Legwork work on ${desk.elsewhere.url}?`;
    await ask('Click "Supplier"');
    await panel.sees(question);
    await panel.press("Never");
    await panel.sees("You have not allowed Legwork on");
    expect(desk.elsewhere.requests).toEqual([]);

    await panel.follow("Settings");
    await panel.press(`Ask about ${desk.elsewhere.url} again`);
    await panel.follow("Chat");
    await ask('Click "Supplier"');
    await panel.sees(question);
    await panel.press("Allow once");
    await panel.sees("Succeeded");
    expect(await tab.page.title()).toBe("Supplier");
  });

  test("a task that is shown in the tab becomes a recipe, which runs a file of rows with no model", async () => {
    await using tab = await handOverDesk();
    model.play({});
    await panel.follow("Teach");
    await panel.press("Start recording");
    await panel.sees("Recording.");
    await tab.page.click("input");
    await tab.page.keyboard.type("Soap");
    await Promise.all([tab.page.waitForNavigation(), tab.page.click("button")]);
    await panel.press("Proof");
    await panel.sees("Click the text that shows");
    await tab.page.click("h1", { offset: { x: 20, y: 15 } });
    await panel.sees("Your note was saved");
    await panel.type("What does it do?", "Note down {{note}}");
    await panel.press("Save recipe");
    await panel.follow("Run it with a file");

    const rows = join(scratchFolder(), "notes.csv");
    await Bun.write(rows, "note\nPillows\nKettle\n");
    await panel.choose(rows);
    await panel.sees("Kettle");
    await panel.select("Approval", "Never ask");
    await panel.press("Start");
    await panel.sees("2 of 2");
    expect(desk.notes).toEqual(["Soap", "Pillows", "Kettle"]);
    expect(model.calls).toEqual([]);
    await panel.follow("Chat");
    expect(await panel.valueIn("Approval", "combobox")).toBe("submits");
  });

  test("the popup lists the site's recipes, and saves the table", async () => {
    await using _tab = await handOverDesk();
    const popup = await viewerOf(await own.openPopup(), line.origin);
    await popup.sees("Note down {{note}}");
    expect(await popup.text()).toMatch(/Connected[\s\S]*Front desk[\s\S]*Handed over/);
    await popup.press("Table as CSV");
    await panel.sees("Saved 2 rows");
    const saved = await until(() =>
      Bun.file(join(own.downloads, "Front desk.csv"))
        .text()
        .catch(() => ""),
    );
    expect(saved).toEndWith('Room,Guest\r\n12,Zoë\r\n14,"Li, Wei"\r\n');
  });
}

export function testRevoking({ server, own, panel, handOverDesk }: World) {
  test("revoking the pairing takes its tabs back", async () => {
    await using _tab = await handOverDesk();
    const [{ id }] = (await server.get("/pairings")).data;
    await server.call("DELETE", `/pairings/${id}`);
    await until(async () => (await own.handOvers()).length === 0);
    await panel.press("Pair again");
    await panel.sees("Pair this browser");
  });
}
