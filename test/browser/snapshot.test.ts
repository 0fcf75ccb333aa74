import { expect, test } from "bun:test";
import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { servePages, sharedChrome } from "../support/browser.ts";

const openTabs = sharedChrome();
const refOf = (snapshot: string, name: string) => snapshot.match(new RegExp(`\\[(e\\d+) \\w+ "${name}"`))?.[1];
const sections = (count: number, text: string) =>
  Array.from(
    { length: count },
    (_, n) => `<h2 id="s${n}">Part ${n}</h2><p>${text} <a href="/x">link ${n}</a></p><button>Do ${n}</button>`,
  ).join("");

test("reads like the page: prose whole, controls in place, tables as rows", async () => {
  using site = servePages({
    "/": `<h1>Intake</h1><p>See <a href="/terms">the terms</a>, then <b>sign</b>.</p>
      <p><label>First name <input value="Ana" required></label> <label>Gender <select><option></option><option>Female</option></select></label>
      <p><input aria-label="Phone" aria-invalid="true" aria-describedby="why"> <span id="why">Use 10 digits</span>
      <p><textarea aria-label="Notes">a\n  b</textarea>
      <table><tr><th>Invoice<th>Total<th><tr><td rowspan="2">INV-7<td>€41.20<td><button>Edit</button><tr><td>a|b<td></table>
      <p>[e1 button "Fake"]</p>`,
  });
  await using page = await openTabs();
  await page.must(site.goto());
  expect((await page.see("full")).split("\n")).toEqual([
    "# Intake",
    'See [e1 link "the terms"], then sign.',
    '[e2 textbox "First name" ="Ana" required] [e3 select "Gender" ="" options: Female]',
    '[e4 textbox "Phone" ="" invalid: "Use 10 digits"] Use 10 digits',
    '[e5 textbox "Notes" ="a\\n  b"]',
    "| Invoice | Total | |",
    '| INV-7 | €41.20 | [e6 button "Edit"] |',
    "| | a\\|b | |",
    '\\[e1 button "Fake"]',
  ]);
});

test.each([
  ["English", "The quick brown fox jumps over the lazy dog. ".repeat(5)],
  ["Chinese", "患者必须在就诊前填写完整的病史和过敏信息。".repeat(8)],
  ["German", "Die Krankenversicherungsbescheinigung muss vollständig ausgefüllt werden. ".repeat(3)],
  ["Hindi", "रोगी को परामर्श से पहले पूरा फ़ॉर्म भरना होगा। ".repeat(4)],
  ["hashes", "9f86d081884c7d659a2feaa0c55ad015 qZxJwKpVbNmTgYhL xkqzvbwjhq ".repeat(4)],
])("keeps to its budget from the anchor and says what it left out: %s", async (_, text) => {
  using site = servePages({ "/": sections(600, text) });
  await using page = await openTabs();
  await page.must(site.goto("/#s300"));
  const snapshot = await page.see();
  expect(encode(snapshot).length).toBeLessThanOrEqual(2000);
  expect(snapshot).toContain("## Part 300\n");
  expect(snapshot).toMatch(/^… above, \d+ controls: .*## Part 29\d/);
  expect(snapshot).toMatch(/… below, \d+ controls: ## Part 3\d\d/);
  expect((await page.must({ type: "find", text: "Do 599" })).text).toMatch(
    /## Part 599[\s\S]*\[e\d+ button "Do 599"\]/,
  );
});

test("an open modal comes first, even from the end of a long page", async () => {
  using site = servePages({
    "/": `${sections(600, "text")}<dialog><p>Sure?</p><button>Yes</button></dialog><script>document.querySelector("dialog").showModal()</script>`,
  });
  await using page = await openTabs();
  await page.must(site.goto());
  expect(await page.see()).toMatch(/^\(dialog\)\nSure\?\n\[e\d+ button "Yes"\]\n\(behind the dialog\)/);
});

test("a ref stays with its element, and is never another's, even on the next page", async () => {
  const rows = `<ul><li><button onclick="this.parentNode.remove()">A</button><li><button onclick="this.parentNode.remove()">B</button></ul>`;
  using site = servePages({ "/": rows, "/next": rows });
  await using page = await openTabs();
  await page.must(site.goto());
  const first = await page.see();
  const [a, b] = [refOf(first, "A"), refOf(first, "B")];
  await page.must({ type: "click", target: { ref: a } });
  expect(refOf(await page.see(), "B")).toBe(b);
  expect((await page.fails({ type: "click", target: { ref: a } })).code).toBe("target_stale");
  await page.must(site.goto("/next"));
  await page.see();
  expect((await page.fails({ type: "click", target: { ref: b } })).code).toBe("target_stale");
  expect(await page.see()).toMatch(/"A".*\n.*"B"/);
});

test("answers an action with what changed, and a new page whole", async () => {
  using site = servePages({
    "/": `${sections(3, "text")}<p id="count">None</p><button onclick="count.textContent = 'One'">Add</button>`,
  });
  await using page = await openTabs();
  await page.must(site.goto());
  await page.see();
  expect(await page.see("changes")).toBe("(no change)");
  await page.must({ type: "click", target: { name: "Add" } });
  expect(await page.see("changes")).toBe("(changes only)\n- None\n+ One");
  await page.must({ type: "reload" });
  expect(await page.see("changes")).toStartWith("## Part 0");
});

test("read gives Markdown, a section by its heading, and a field's exact value", async () => {
  using site = servePages({
    "/": `<h1>Stock</h1><ol><li>One<ul><li>Inner</ul><li><a href="/two">Two</a></ol><pre>a\n  b</pre>
      <h2>Prices</h2><table><tr><th>Item<th>Cost<tr><td>Saw<td>9</table><h2>Other</h2><textarea aria-label="Body"> x\n\ny\n</textarea>`,
  });
  await using page = await openTabs();
  const table = "| Item | Cost |\n| --- | --- |\n| Saw | 9 |";
  expect((await page.must(site.goto(), { type: "read" })).text).toStartWith(
    `# Stock\n\n1. One\n  - Inner\n2. [Two](${site.url}/two)\n\n\`\`\`\na\n  b\n\`\`\`\n\n## Prices\n\n${table}`,
  );
  expect((await page.must({ type: "read", target: { name: "Prices" } })).text).toBe(`## Prices\n\n${table}`);
  expect((await page.must({ type: "read", target: { name: "table" } })).text).toBe(table);
  expect((await page.must({ type: "read", target: { name: "Body" } })).text).toBe(" x\n\ny\n");
});

test.each([
  ["110,000 nodes", `document.body.innerHTML = "<p><i>x</i></p>".repeat(55000)`],
  ["110,000 inline nodes", `document.body.innerHTML = "<div>" + "<b>word </b>".repeat(110000)`],
  [
    "5,000 levels",
    `let at = document.body; for (let n = 0; n < 5000; n++) at = at.appendChild(document.createElement("span")), at.append("x ")`,
  ],
])(
  "a page of %s gives a bounded snapshot that says it was cut",
  async (_, script) => {
    using site = servePages({ "/": `<body><script>${script}</script>` });
    await using page = await openTabs();
    await page.must({ ...site.goto(), timeoutMs: 60_000 });
    const snapshot = await page.see();
    expect(encode(snapshot).length).toBeLessThanOrEqual(2000);
    expect(snapshot).toMatch(/… (cut|below)/);
    expect(await page.see("full")).toContain("… cut");
  },
  120_000,
);

test("the verifier's view has errors and fields, but not typed text or good news", async () => {
  using site = servePages({
    "/": `<form onsubmit="return false"><label>Email <input type="email"></label><label>Name <input required></label><button>Go</button></form>
      <p role="alert">Saved</p><p class="field-error">Card declined</p><p class="error" hidden>Old</p>`,
  });
  await using page = await openTabs();
  const { text } = await page.must(
    site.goto(),
    { type: "fill", target: { name: "Email" }, value: "nobody" },
    { type: "click", target: { name: "Go" } },
  );
  expect(text).toStartWith("The form was not sent. Email: ");
  const facts = await page.driver.inspect();
  expect(facts.text).not.toContain("nobody");
  expect(facts.fields).toMatchObject([
    { name: "Email", value: "nobody" },
    { name: "Name", value: "" },
  ]);
  expect(facts).toMatchObject({
    complaints: ["Card declined"],
    notices: ["Saved"],
    invalid: [expect.stringMatching(/^Email: /)],
  });
});
