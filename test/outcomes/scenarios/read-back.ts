/** `confirm` reads the record back, and that decides the run. */
import { app, facts, form, html, input, type Scenario, type Scenarios, table } from "../kit.ts";

const fields = input("name", "Name") + input("amount", "Amount");
const task = "Fill 'Name' with {{name}}, fill 'Amount' with {{amount}}, then click 'Save'";
const vars = { name: "Dan Lee", amount: "12.50" };
const stores = ["Dan Lee"];
const CONFIRMED = { vars, stores, shows: { verified: "confirmed" } };
const NOT_FOUND = { vars, stores, impossible: true as const, shows: { committed: true, error: { reason: "not_confirmed" } } };

/** The site takes the form, and then lists whatever `list` gives. */
const listing =
  (list: (data) => string, row: Scenario["rows"][0], confirm = {}, answer: () => unknown = () => "Saved.") =>
  (records: string[]): Scenario => ({
    noModel: true,
    task,
    request: { confirm: { url: "SITE/list", shows: ["{{name}}", "{{amount}}"], ...confirm } },
    site: ({ path, post, data }) => (path === "/list" ? list(data) : post ? records.push(data.name) && answer() : form(fields, "Save")),
    rows: [row],
  });
const rows = (...cells: string[][]) => table(["Name", "Amount"], cells);
const cards = (...pairs: string[][]) => pairs.map(([name, amount]) => `<div class="card"><h2>${name}</h2><p>Amount: ${amount}</p></div>`).join("");

export default {
  "found-after-a-504": listing(() => rows(["Ana", "3.00"], ["Dan Lee", "12,50 €"]), CONFIRMED, { once: true }, () => html("", 504)),
  "found-on-a-page-of-its-own": listing(() => `<h1>Dan Lee</h1>${facts({ Amount: "12.50" })}<p>Town: Porto</p><p>Owner: Dan Lee</p>`, CONFIRMED, { once: true }),
  "found-in-a-card-beside-a-notice": listing(() => `<p>Saved Dan Lee, 12.50</p>${cards(["Ana", "3.00"], ["Dan Lee", "12.50"])}`, CONFIRMED, { once: true }),
  "found-once-the-list-has-caught-up": (records) => {
    let looks = 0;
    return listing(() => rows(...(looks++ < 2 ? [] : [["Dan Lee", "12.50"]])), CONFIRMED)(records);
  },
  "spread-over-rows-or-a-longer-name": listing(() => rows(["Dan Lee", "3.00"], ["Dan Leeming", "12.50"]) + cards(["Dan Lee", "1.00"], ["Ana", "12.50"]), NOT_FOUND),
  "there-twice": listing(() => `<ul><li>Dan Lee, 12.50<li>Dan Lee, 12.50</ul>`, NOT_FOUND, { once: true }),
  "a-search-only-repeats-its-query": listing(({ q }) => `<p>Nichts zu „${q}“</p>`, NOT_FOUND, { url: "SITE/list?q={{name}}", shows: ["{{name}}"] }),
  "behind-a-sign-in-of-its-own": (records) => ({
    noModel: true,
    task,
    request: {
      secrets: { pin: { value: "sesame-77", domains: ["127.0.0.1"] } },
      confirm: { url: "SITE/list", task: "Fill 'PIN' with {{pin}}, then click 'Enter'", shows: ["{{name}}"] },
    },
    site({ path, post, data }) {
      if (path !== "/list") return post ? records.push(data.name) && "Saved." : form(fields, "Save");
      return data.pin === "sesame-77" ? rows([records[0], "1"]) : form(`<label>PIN <input type="password" name="pin"></label>`, "Enter");
    },
    rows: [{ ...CONFIRMED, shows: { verified: "confirmed", writes: [{ step: 3 }] } }],
  }),
  "after-the-time-limit-with-the-tabs-own-login": (records) => ({
    noModel: true,
    task,
    request: { limits: { timeoutMs: 4000 }, confirm: { url: "SITE/list", shows: ["{{name}}"] } },
    site({ path, post, data }) {
      if (path === "/list") return `<script>if (sessionStorage.token) document.write(${JSON.stringify(rows([records[0], "1"]))})</script>`;
      return post ? records.push(data.name) && Bun.sleep(9000).then(() => ({})) : app(fields, "Save", `post("/", data)`, `sessionStorage.token = "t"`);
    },
    rows: [CONFIRMED],
  }),
  "nothing-is-read-back-if-nothing-was-sent": listing(() => rows(["Dan Lee", "12.50"]), {
    vars: { ...vars, name: "Dan\nLee" },
    impossible: true,
    shows: { committed: false, error: { code: "value_rejected" } },
  }),
} satisfies Scenarios;
