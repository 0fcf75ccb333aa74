import { describe, expect, test } from "bun:test";
import { servePages } from "../support/browser.ts";
import { check, click, fill, LOOK, named, playSnippet, select, tells } from "./play-snippet.ts";
import { reusedTabs } from "./tabs.ts";

const openTabs = reusedTabs();
const each = (cases: Record<string, object>) =>
  test.each(Object.entries(cases))("%s", (_, page) => playSnippet(openTabs, page));
const soon = { timeoutMs: 200 };
const clickRef = (ref: string) => ({ type: "click", target: { ref } });
const many = (count: number, item: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => item(at)).join("");

/** A list of several with no roles for its choices: it shows them as chips, and leaves them out of its options. */
const CHIPS = `<div><label for=i>Tags</label><div style="position:relative"><span id=c></span><input id=i role=combobox>
  <ul id=l hidden style="position:absolute"></ul></div></div><script>let on = ["Red", "Teal"];
  const draw = () => { report(on); c.innerHTML = on.map((t) => "<span>" + t + "<b class=remove data-t=" + t + ">×</b></span> ").join("");
    l.innerHTML = ["Red", "Green", "Blue", "Teal"].filter((t) => !on.includes(t) && t.includes(i.value)).map((t) => "<li>" + t).join("") };
  i.onclick = i.oninput = () => { l.hidden = false; draw() }; i.onkeydown = (e) => { if (e.key == "Escape") l.hidden = true };
  l.onclick = (e) => { on.push(e.target.textContent); i.value = ""; l.hidden = true; draw() };
  c.onclick = (e) => { on = on.filter((t) => t != e.target.dataset.t); draw() }; draw()</script>`;

/** Indents after Enter and closes brackets, as code editors do. */
const INDENTS = `<textarea id=t aria-label=Code></textarea><button onclick="report(t.value)">Go</button><script>
  t.onkeydown = (e) => { const more = { Enter: "\\n  ", "{": "{}" }[e.key];
    if (more) { e.preventDefault(); t.setRangeText(more, t.selectionStart, t.selectionEnd, "end") } }</script>`;

/** Takes its keys through an unseen field, and draws three lines of its model. */
const PROXIED = `<div style="position:relative;width:300px;height:54px;overflow:hidden"><textarea id=t aria-label=Script
  style="position:absolute;opacity:0;width:1px;height:1px"></textarea><pre id=v style="margin:0;line-height:18px"></pre></div><script>
  let text = "a\\n b\\n  c\\n   d", all = false; const draw = () => { v.innerHTML = text.split("\\n").slice(0, 3).map((l) => "<div>" + l + "</div>").join("") };
  t.onkeydown = (e) => { all = e.key == "a" }; t.oncopy = (e) => { e.preventDefault(); e.clipboardData.setData("text/plain", all ? text : "") };
  t.onpaste = (e) => { e.preventDefault(); report(text = (all ? "" : text) + e.clipboardData.getData("text/plain")); draw() }; draw()</script>`;

const ARROW = "<svg class=caret width=12 height=12></svg>";

const CALENDAR = `<html lang=de><label>Termin <input id=d readonly></label><div id=p hidden style="position:absolute;width:220px"></div><script>
  let at = new Date(2030, 10); const turn = (by) => { at.setMonth(at.getMonth() + by); draw() };
  const draw = () => { p.hidden = false; p.innerHTML = "<div><button onclick=turn(-1)>‹</button> " + at.toLocaleDateString("de", { month: "long", year: "numeric" }) +
    " <button onclick=turn(1)>›</button></div>" + [30, 31, ...Array(30).keys()].map((n, i) => "<button " + (i < 2 || n == 19 ? "disabled" : "") +
    " onclick=pick(this)>" + (i < 2 ? n : n + 1) + "</button>").join("") };
  const pick = (b) => { report(d.value = b.textContent + "." + (at.getMonth() + 1) + "." + at.getFullYear()); p.hidden = true }; d.onclick = draw</script>`;

describe("it does what it says", () =>
  each({
    "a link with no address is not its row's checkbox": {
      html: `<table><tr><th><th>Name<tr><td><input type=checkbox ${tells("box")}><td><a>Ana</a></table><script>document.onclick = (e) => e.target.localName == "a" && report("link")</script>`,
      actions: [click("Ana")],
      report: "link",
    },
    "a name in a sentence is no control": {
      html: `<p>When you are ready, press <b>Submit</b> to finish.</p><script>document.onclick = () => report(1)</script>`,
      actions: [click("Submit", {}, soon)],
      error: "target_not_found",
      says: "only in a sentence",
    },
    "a control that is drawn anew under the pointer": {
      html: `<p><span id=s style="cursor:pointer">Like</span></p><script>s.onmouseover = () => { if (!s.firstElementChild) setTimeout(() => s.innerHTML = "<b>Like</b>") };
        s.onclick = (e) => report(e.target.localName)</script>`,
      actions: [click("Like")],
      report: "b",
    },
    "the item of the one menu that is open": {
      html: `<style>ul:hover { opacity: 1 }</style>${["Ana", "Bo"].map((name) => `<div>${name} <button onclick="nextElementSibling.hidden = false">More</button><ul hidden><li ${tells(name)}>Mute</ul></div>`).join("")}`,
      actions: [click("More", { near: "Bo" }), click("Mute")],
      report: "Bo",
    },
    "several choices replace the old ones": {
      html: CHIPS,
      actions: [select("Tags", ["Green", "Blue"])],
      report: ["Green", "Blue"],
    },
    "typing into an editor that indents": {
      html: INDENTS,
      actions: [click("Code"), { type: "type", text: "a {\nb\n}" }, click("Go")],
      report: "a {\nb\n}",
    },
    "filling one": { html: INDENTS, actions: [fill("Code", "f({a})\nb"), click("Go")], report: "f({a})\nb" },
    "a grid that is sorted by moving its rows": {
      html: `<div style="position:relative">${[60, 0, 30].map((top) => `<div style="position:absolute;top:${top}px">Row ${top}</div>`).join("")}</div>`,
      after: ["Row 0\nRow 30\nRow 60"],
    },
    "a field that leaves the page as it is written is written once": {
      html: `<label>Code <input oninput="location = 'next.html#' + value"></label>`,
      more: { next: `<label>Code <input></label><script>report(location.hash)</script>` },
      actions: [fill("Code", "42")],
      report: "#42",
      after: ['"Code" =""'],
    },
    "a field that changes its value a moment later": {
      html: `<label>Code <input value=old oninput="setTimeout(() => value = value.slice(0, 3), 50)"></label>`,
      actions: [fill("Code", "123456")],
      error: "value_rejected",
      after: ['="old"'],
    },
    "a click with a key held": {
      html: `<button onclick="report([event.shiftKey, event.ctrlKey])">Row</button>`,
      actions: [click("Row", {}, { modifiers: ["Shift"] })],
      report: [true, false],
    },
  }));

describe("a failure leaves no damage, or says what is there", () =>
  each({
    "choices are put back": {
      html: CHIPS,
      actions: [{ ...select("Tags", ["Green", "Mauve"]), ...soon }],
      error: "option_not_found",
      says: "old choices were put back",
      report: ["Red", "Teal"],
    },
    "a value that cannot be put back": {
      html: `<label>Code <input value=old oninput="value = value.replace(/\\D/g, '')"></label>`,
      actions: [fill("Code", "a1")],
      error: "value_rejected",
      says: 'could not be put back: it now holds ""',
    },
    "a day that the calendar does not offer": {
      html: CALENDAR,
      actions: [fill("Termin", "2030-11-20")],
      error: "value_rejected",
      says: 'still shows ""',
    },
  }));

describe("one action is enough", () =>
  each({
    "a path whose folders are shown beside the field": {
      html: `<p><input id=f placeholder=File></p><script>f.oninput = () => { const parts = f.value.split("/"); f.value = parts.pop();
        for (const part of parts) f.insertAdjacentHTML("beforebegin", "<b>" + part + "</b>/") }</script>`,
      actions: [fill("File", "docs/a.yml")],
      says: 'shows "docs" beside it and now holds "a.yml"',
    },
    "a list that adds its choice to the page": {
      html: `<label>Add filter <select onchange="o.innerHTML = '<p>' + value; value = ''"><option><option>Priority</select></label><div id=o></div>`,
      actions: [select("Add filter", "Priority")],
      says: 'now shows "Priority"',
    },
    "an editor with an unseen field": { html: PROXIED, actions: [fill("Script", "x:\n  y")], report: "x:\n  y" },
    "reading all of it": { html: PROXIED, actions: [{ type: "read", target: named("Script") }], says: "  c\n   d" },
    "a page that holds it says that it is cut": {
      html: PROXIED,
      actions: [{ type: "read" }],
      says: "… cut: this editor",
    },
    "a read-only date": { html: CALENDAR, actions: [fill("Termin", "2031-02-09")], report: "9.2.2031" },
    "a date in three fields": {
      html: `<fieldset><legend>Born</legend>${["day", "month", "year"].map((part) => `<input name=${part} size=4>`).join("")}</fieldset>
        <button onclick="report($$('input').map((i) => i.value).join())">Go</button>`,
      actions: [fill("Born", "1990-04-12"), click("Go")],
      report: "12,04,1990",
    },
    "a code in boxes that do not pass the focus on": {
      html: `<p>Code</p><div>${many(4, () => "<input maxlength=1 size=1>")}</div><button onclick="report($$('input').map((i) => i.value).join())">Go</button>`,
      actions: [fill("Code", "4829"), click("Go")],
      report: "4,8,2,9",
    },
    "a cell, by its column and its row": {
      html: `<table id=g><tr><th>Part<th>Qty<tr><td>Bolt<td>1<tr><td>Nut<td>2</table><script>g.ondblclick = ({ target: cell }) => {
        cell.innerHTML = "<input>"; cell.firstChild.focus(); cell.onkeydown = (e) => { if (e.key == "Enter") { cell.textContent = e.target.value; report(cell.parentNode.textContent) } } }</script>`,
      actions: [fill("Qty", "7", { near: "Nut" })],
      report: "Nut7",
    },
    "an option in a closed branch": {
      html: `<ul role=tree aria-label=Office>${["Europe:Nice", "Asia:Kobe"]
        .map((pair) => pair.split(":"))
        .map(
          ([region, town]) => `<li role=treeitem aria-expanded=false><i class=toggle
        onclick="parentNode.ariaExpanded = true; nextElementSibling.hidden = false">▸</i> ${region}<ul role=group hidden><li role=treeitem onclick="ariaSelected = true; report('${town}')">${town}</ul>`,
        )
        .join("")}</ul>`,
      actions: [select("Office", "Nice")],
      report: "Nice",
    },
    "a leaf that claims to be a closed branch": {
      html: `<div role=tree aria-label=Office id=t></div><script>const open = new Set(), towns = { Europe: "Nice", Asia: "Kobe" }; let chosen = [];
        const item = (name, arrow) => "<div role=treeitem aria-expanded=" + open.has(name) + " aria-selected=" + chosen.includes(name) + ">" + (arrow ? ${JSON.stringify(ARROW)} : "") + name + "</div>";
        const draw = () => t.innerHTML = Object.keys(towns).map((name) => item(name, true) + (open.has(name) ? item(towns[name]) : "")).join("");
        t.onclick = ({ target }) => { if (target.localName == "svg") open.add(target.parentNode.textContent); else report(chosen = [...chosen, target.textContent]); draw() }; draw()</script>`,
      actions: [select("Office", "Nice")],
      report: ["Nice"],
    },
    "a branch that only its arrow gives away": {
      html: `<ul role=tree aria-label=City><li role=treeitem onclick="if (!window.n) this.after(n = cloneNode()), n.textContent = 'Nice', n.onclick = () => report(n.ariaSelected = 'true')">Europe${ARROW}</ul>`,
      actions: [select("City", "Nice")],
      report: "true",
    },
    "a list whose chips come before its field": {
      html: CHIPS.replace("<label for=i>Tags</label>", "<p>Tags</p>").replaceAll(
        '"<span>" + t + "<b ',
        '"<span style=background:#eee>" + t + "<b role=button ',
      ),
      actions: [select("Tags", ["Red", "Blue"])],
      report: ["Red", "Blue"],
      after: ['combobox "Tags"'],
    },
    "a calendar whose title is in pieces": {
      html: CALENDAR.replace(
        'at.toLocaleDateString("de", { month: "long", year: "numeric" })',
        '"<b>" + at.getFullYear() + "</b><b>-</b><b>" + ("0" + (at.getMonth() + 1)).slice(-2) + "</b>"',
      ),
      actions: [fill("Termin", "2031-02-09")],
      report: "9.2.2031",
    },
    "a mask that takes a whole value only as a paste": {
      html: `<label>Born <input id=b></label><script>b.onbeforeinput = (e) => e.preventDefault(); b.oninput = () => b.value = "";
        b.onpaste = (e) => { e.preventDefault(); report(b.value = e.clipboardData.getData("text")) }</script>`,
      actions: [fill("Born", "12.04.1990")],
      report: "12.04.1990",
    },
    "a box that is only drawn": {
      html: `<div style="cursor:pointer" onclick="report(firstChild.classList.toggle('is-checked'))"><i class=tickbox></i> Olives</div>`,
      actions: [check("Olives"), check("Olives")],
      report: true,
    },
  }));

describe("it sees", () =>
  each({
    "the pager under a long list": {
      html: `<table>${many(200, (at) => `<tr><td>Invoice ${at}<td><a href=#${at}>Open</a><td><button>Edit</button>`)}</table><p><a href=?p=2>Weiter</a></p>`,
      after: ['"Weiter"'],
      lacks: ["Invoice 199"],
    },
    "a drawer beside a veil": {
      html: `<p>Behind</p><div style="position:fixed;inset:0;background:#0006"></div><div style="position:fixed;inset:0 0 0 80%;background:#fff">Drawer</div>`,
      after: ["(dialog)\nDrawer\n(behind the dialog)"],
    },
    "indentation that the page keeps": {
      html: `<div style="white-space:pre-wrap">a:\n<span>  </span>b: 1</div>`,
      after: ["a:\n  b: 1"],
    },
    "no name in an instruction, a class or a neighbour's state": {
      html: `<p>Enter the code into the field and press Submit.</p><input class=wide-field>${["Labels", "Assignees"].map((name) => `<div><div role=combobox tabindex=0>${name}</div><div>None yet</div></div>`).join("")}`,
      after: ['textbox ""', 'combobox "Labels"', 'combobox "Assignees"'],
    },
    "a caption over a toolbar": {
      html: `<fieldset><legend>Notes</legend><div><a href=#e>Edit</a> <a href=#p>Preview</a></div><textarea></textarea></fieldset>`,
      after: ['textbox "Notes"'],
    },
  }));

describe("a ref passes only to its one twin", () => {
  const page = (draw: string) => `<button onclick="o.innerHTML = draw(1)">Redraw</button><div id=o></div>
    <script>const row = (n) => "<li>" + n + " <button onclick=report('" + n + "')>Delete</button>", draw = ${draw}; o.innerHTML = draw(0)</script>`;
  const actions = [LOOK, clickRef("e1"), clickRef("e2")];
  const error = "target_stale";
  each({
    "the same record, moved": {
      html: page(`(n) => (n ? ["Bo", "Ana"] : ["Ana", "Bo"]).map(row).join("")`),
      actions,
      report: "Ana",
    },
    "not the row that is left": { html: page(`(n) => (n ? ["Bo"] : ["Ana", "Bo"]).map(row).join("")`), actions, error },
    "not one of two alike": { html: page(`(n) => (n ? ["Ana"] : ["Ana", "Ana"]).map(row).join("")`), actions, error },
    "not on the next record's page": {
      html: page(`(n) => "<h2>Invoice 7" + (n || "") + "</h2><button>Delete</button>"`),
      actions,
      error,
    },
  });
});

test("a form with a field named after each of its own members works like any other", async () => {
  using site = servePages({
    "/": `<form id=f><label>Town <input></label><label>Size <select><option>S<option>L</select></label><ul><li>Ana <input type=checkbox>
      <li>Bo <button type=button>Edit</button></ul></form><script>const names = []; for (const name in f) names.push(name);
      f.insertAdjacentHTML("beforeend", [...names, "editContext"].map((name) => "<input type=hidden name=" + name + ">").join(""))</script>`,
  });
  await using page = await openTabs();
  await page.must(site.goto());
  const actions = [
    fill("Town", "Riga"),
    select("Size", "L"),
    check("Ana"),
    click("Edit", { near: "Bo" }),
    { type: "read" },
    { type: "scroll" },
  ];
  for (const action of actions)
    expect((await page.act(action, { beforeSend: async () => undefined })).result.ok).toBe(true);
  expect(await page.see()).toMatch(/"Town" ="Riga".*"Size" ="L"[\s\S]*"Ana" checked/);
  expect((await page.driver.inspect()).fields).toHaveLength(3);
  expect(await page.driver.recordLines(["Ana"])).not.toEqual([]);
});

test("a popup that a page opens by itself to a refused address is blocked and noted", async () => {
  using site = servePages({
    "/": `<h1>Home</h1><button onclick="window.open('{{other}}/ad')">Ad</button><script>open("{{other}}/ad")</script>`,
  });
  await using page = await openTabs();
  const options = { allowedDomains: ["127.0.0.1"] };
  expect((await page.act(site.goto(), options)).result).toMatchObject({
    ok: true,
    text: expect.stringContaining("popup"),
  });
  expect(await page.see()).toStartWith("# Home");
  expect((await page.fails(click("Ad"), options)).code).toBe("blocked_url");
  expect(site.requests).toEqual(["GET /"]);
});

test("a worker's script does not keep the page loading", async () => {
  const script = () => new Response("", { headers: { "content-type": "text/javascript" } });
  using site = servePages({
    "/": `<p>Ready</p><script>new SharedWorker("/w.js"); new Worker("/w.js")</script>`,
    "/w.js": script,
  });
  await using page = await openTabs();
  expect(await page.must(site.goto())).toEqual({ ok: true });
});
