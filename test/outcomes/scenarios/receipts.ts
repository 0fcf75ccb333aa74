/** A replay must meet its receipt, and must not need a model for what differs only by the record. */
import { app, check, click, done, ending, facts, fill, form, giveUp, input, list, object, redirect, type Scenario, type Scenarios, sends, table } from "../kit.ts";

const name = input("name", "Naam");
const save = [fill("Naam", "{{name}}"), click("Opslaan")];
const NAMES = ["Ana Silva", "Ben Okafor", "Cy Young", "Di Chen"];
const row = (at: number, more = {}) => ({ vars: { name: NAMES[at] }, stores: [NAMES[at]], ...more });
const refused = (at: number, more = {}) => ({ vars: { name: NAMES[at] }, impossible: true as const, ...more });
const FREE = { free: true };

/** The site answers each name in its own way, and stores those whose row expects it. */
const answering =
  (answer: (who: string, at: number) => string, quote: string, rows: Scenario["rows"], tells?: RegExp) =>
  (records: string[]): Scenario => ({
    task: "Voeg {{name}} toe",
    site({ post, data }) {
      if (!post) return form(name, "Opslaan");
      const at = NAMES.indexOf(data.name);
      if (rows[at].stores) records.push(data.name);
      return answer(data.name, at);
    },
    model: sends(save, quote),
    tells,
    rows,
  });

export default {
  "new-wording-costs-one-verdict": answering((_, at) => (at ? "<p>Gelukt!</p>" : "<p>Klant opgeslagen.</p>"), "Klant opgeslagen", [
    row(0),
    row(1, { shows: { via: "recipe", usage: { modelCalls: 1 } } }),
    row(2, FREE),
  ]),
  "a-known-refusal-costs-nothing": answering(
    (who, at) => (at % 3 ? `<p>${who} bestaat al.</p>` : "<p>Klant opgeslagen.</p>"),
    "Klant opgeslagen",
    [row(0), refused(1), refused(2, FREE), row(3, FREE)],
    /bestaat al/,
  ),
  "dates-numbers-and-addresses-differ": answering(
    (who, at) => `<h1>Klant #${at + 7} opgeslagen</h1><p>Sinds ${at + 3} ${["maart", "oktober"][at]} 2027</p><p>Mail naar k${who.length}@example.com</p>`,
    "opgeslagen",
    [row(0), row(1, FREE)],
  ),
  "a-warning-joins-the-usual-words": answering(
    (_, at) => `<p>Klant opgeslagen.</p>${at ? "<p>Alleen als concept.</p>" : ""}`,
    "Klant opgeslagen",
    [row(0), refused(1)],
    /als concept/,
  ),
  "the-sites-own-data-is-learned-to-vary": answering(
    (_, at) => `<p>Klant opgeslagen.</p>${facts({ Kantoor: ["Delft", "Gouda", "Breda", "Assen"][at], Status: at === 3 ? "Afgewezen" : "Actief" })}`,
    "Klant opgeslagen",
    [row(0), row(1), row(2), refused(3)],
    /Afgewezen/,
  ),
  "a-panel-comes-late": answering(
    (who, at) => `<p>Klant ${who} opgeslagen.</p>${at === 2 ? `<p>${who}</p>` : ""}<p id="panel">${at === 1 ? "" : "Recent bekeken"}</p>
      <script>setTimeout(() => (panel.textContent = "Recent bekeken"), 1100)</script>`,
    "opgeslagen",
    [row(0), row(1, FREE), row(2, FREE)],
  ),
  "a-side-line-was-there-before": (records) => {
    let side = "";
    return {
      task: "Voeg {{name}} toe",
      site: ({ post, data }) => (post ? records.push(data.name) && "<p>Klant opgeslagen.</p><p>Handleiding</p>" : side + form(name, "Opslaan")),
      model: sends(save, "Klant opgeslagen"),
      rows: [row(0), row(1, { ...FREE, before: () => (side = "<p>Handleiding</p>") })],
    };
  },
  "a-review-page-comes-between": (records) => {
    let action = "/bewaar";
    return {
      task: "Voeg {{name}} toe",
      site({ path, post, data }) {
        if (path === "/controle") return form(`<p>Controleer</p><input type="hidden" name="name" value="${data.name}">`, "Bevestig", "/bewaar");
        return post ? records.push(data.name) && "<p>Klant opgeslagen.</p>" : form(name, "Opslaan", action);
      },
      model: (turn) => (turn.at === "/controle" ? [click("Bevestig")] : sends(save, "Klant opgeslagen")(turn)),
      rows: [row(0), row(1, { before: () => (action = "/controle") }), row(2, FREE)],
    };
  },
  "too-many-records-changed": answering((_, at) => `<p>${at ? 4 : 1} rij(en) gewijzigd</p>`, "1 rij(en) gewijzigd", [row(0), refused(1)], /4 rij/),
  "a-list-grows-on-another-page": (records) => {
    const all = ["Zoe Park"];
    return {
      task: "Voeg {{name}} toe",
      site({ path, post, data }) {
        if (post) return records.push(data.name) && all.push(data.name) && redirect("/klanten");
        return path === "/" ? form(name, "Opslaan") : `<h1>Klanten</h1><p>${all.length} klanten</p><ul>${all.map((each) => `<li>${each}`).join("")}</ul>`;
      },
      model: sends(save, "{{name}}"),
      rows: [row(0), row(1, FREE), row(2, FREE)],
    };
  },
  "a-list-gains-a-second-page": (records) => {
    const all = Array.from({ length: 9 }, (_, at) => `Klant ${"ABCDEFGHI"[at]}`);
    const cells = (who: string) => [`${who} ${who === NAMES[1] ? '<a href="#" aria-label="Wijzig deze klant">Wijzig</a>' : ""}`, "Delft", `<a href="#" aria-label="Orders van ${who}">0</a>`];
    return {
      task: "Voeg {{name}} toe",
      site({ path, post, data }) {
        if (post) return (data.name === NAMES[3] || records.push(data.name)) && all.push(data.name) && redirect("/klanten");
        if (path === "/") return form(name, "Opslaan");
        const length = all.length > 11 ? `1 tot 11 van ${all.length + 40}` : `${all.length} klanten`;
        const warning = all.includes(NAMES[3]) ? "<p>Alleen als concept.</p>" : "";
        return `<p>Klant opgeslagen.</p>${warning}<p>${length}</p>${table(["Naam", "Kantoor", "Orders"], all.slice(0, 11).map(cells))}`;
      },
      model: sends(save, "Klant opgeslagen"),
      tells: /als concept/,
      rows: [row(0), row(1, FREE), row(2, FREE), refused(3)],
    };
  },
  "a-whole-list-lacks-the-new-row": (records) => {
    const all = Array.from({ length: 11 }, (_, at) => `Klant ${"ABCDEFGHIJK"[at]}`);
    return {
      task: "Voeg {{name}} toe",
      site({ path, post, data }) {
        if (post) return (data.name === NAMES[1] || (records.push(data.name) && all.push(data.name))) && redirect("/klanten");
        if (path === "/") return form(name, "Opslaan");
        return `<p>Klant opgeslagen.</p><p>${all.length} klanten</p>${table(["Naam", "Kantoor", "Orders"], all.map((who) => [who, "Delft", 0]))}`;
      },
      model: sends(save, "Klant opgeslagen"),
      tells: /It lacks text|It is not done/,
      rows: [row(0), refused(1)],
    };
  },
  "the-answer-says-no-in-its-own-language": (records) => ({
    task: "Voeg {{name}} toe",
    site: ({ post, data }) =>
      post
        ? { uitkomst: data.name === "Cy Young" ? "geweigerd" : records.push(data.name) && "gelukt", id: data.name.length }
        : app(name, "Opslaan", `await post("/klanten", data); say("Klant opgeslagen")`),
    model: sends(save, "Klant opgeslagen"),
    tells: /geweigerd/,
    rows: [row(0), row(1, FREE), refused(2)],
  }),
  "the-page-stops-sending": (records) => {
    let sending = `await post("/klanten", data);`;
    return {
      task: "Voeg {{name}} toe",
      site: ({ post, data }) => (post ? { id: records.push(data.name) } : app(name, "Opslaan", `${sending} say("Klant opgeslagen")`)),
      model: (turn) => (turn.sent || turn.n || !sending ? ending(turn, "Klant opgeslagen") : save),
      rows: [row(0), refused(1, { before: () => (sending = "") })],
    };
  },
  "a-brief-refusal-follows-the-usual-notice": (records) => ({
    task: "Voeg {{name}} toe",
    site: ({ post, data }) =>
      post
        ? { n: data.name === "Ana Silva" ? records.push(data.name) : 2 }
        : app(name, "Opslaan", `say("Klant opgeslagen"); if ((await (await post("/", data)).json()).n > 1) { say("Teruggedraaid"); setTimeout(() => say(""), 150) }`),
    model: sends(save, "Klant opgeslagen"),
    tells: /Teruggedraaid/,
    rows: [row(0), refused(1)],
  }),
  "a-box-was-right-when-learned": (records) => ({
    task: "Zet de nieuwsbrief aan voor {{name}}",
    path: "/?name={{name}}",
    site({ post, data }) {
      if (post) return records.push(data.news ? data.name : "without") && "Klant opgeslagen.";
      const box = `<label><input type="checkbox" name="news" ${data.name === "Ana Silva" ? "checked" : ""}> Nieuwsbrief ontvangen</label>`;
      return `<h1>${data.name}</h1>${form(box + list("town", "Plaats", [data.name.length % 2 ? "Delft" : "Gouda"]), "Opslaan")}`;
    },
    model: (turn) => sends([...(turn.vars.name === "Ana Silva" ? [] : [check("Nieuwsbrief")]), click("Opslaan")], "Klant opgeslagen")(turn),
    rows: [row(0), row(1), row(2, FREE)],
  }),
  "a-later-field-empties-an-earlier-one": (records) => ({
    task: "Voeg {{name}} toe in {{town}}",
    site({ post, data }) {
      if (post) return records.push(data.name) && "Klant opgeslagen.";
      return form(`${name}<label>Plaats <input name="town" oninput="if (value === 'Gouda') form.name.value = ''"></label>`, "Opslaan");
    },
    model: (turn) => sends(turn.vars.town === "Gouda" ? save : [save[0], fill("Plaats", "{{town}}"), save[1]], "Klant opgeslagen")(turn),
    rows: [
      { vars: { name: "Ana Silva", town: "Delft" }, stores: ["Ana Silva"] },
      { vars: { name: "Ben Okafor", town: "Gouda" }, stores: ["Ben Okafor"] },
    ],
  }),
  "a-longer-name-under-the-searchs-echo": (records) => ({
    task: "Blokkeer {{name}}",
    path: "/?q={{name}}",
    site({ post, data }) {
      const who = data.q === "Cy Young" ? "Cy Young Jr" : data.q;
      return post ? records.push(who) && "Geblokkeerd." : `<p>Gezocht: ${data.q}</p><p>Klant: ${who}</p>${form("", "Blokkeer")}`;
    },
    model: (turn) => (turn.sees("Young Jr") ? giveUp : sends([click("Blokkeer")], "Geblokkeerd")(turn)),
    rows: [row(0), row(1, FREE), refused(2)],
  }),
  "a-link-does-the-work": (records) => ({
    task: "Verwijder {{name}}",
    path: "/?name={{name}}",
    site({ path, data }) {
      if (path === "/") return `<h1>${data.name}</h1><a href="/weg?name=${data.name}">Weg</a>`;
      return data.name === "Cy Young" ? "Klant niet verwijderd." : records.push(data.name) && "Klant verwijderd.";
    },
    model: (turn) => (turn.at === "/" ? [click("Weg")] : ending(turn, "verwijderd")),
    tells: /niet verwijderd/,
    rows: [row(0, { shows: { committed: true, writes: [{ method: "GET", fate: "accepted" }] } }), row(1, FREE), refused(2)],
  }),
  "a-decimal-comma-is-learned": (records) => ({
    task: "Boek {{amount}} euro",
    site: ({ post, data }) => (post ? records.push(data.amount) && `Geboekt: € ${Number(data.amount.replace(",", ".")).toLocaleString("nl", { minimumFractionDigits: 2 })}` : form(input("amount", "Bedrag"), "Boek")),
    model: (turn) => sends([fill("Bedrag", turn.vars.amount.replace(".", ",")), click("Boek")], "Geboekt")(turn),
    rows: [
      { vars: { amount: "12.50" }, stores: ["12,50"] },
      { vars: { amount: "1234.5" }, stores: ["1234,5"], free: true },
      { vars: { amount: "40" }, stores: ["40"], free: true },
    ],
  }),
  "a-failed-step-did-its-work": (records) => ({
    task: "Voeg {{name}} toe met het label vip",
    site({ post, data }) {
      if (post) return records.push(data.tag === "vip" ? data.name : "untagged") && "Klant opgeslagen.";
      const toggle = `<label><input type="checkbox" onclick="event.preventDefault(); chosen.textContent = form.tag.value = 'vip'"> vip</label>`;
      return form(`${name}${toggle}<p>Gekozen: <b id="chosen"></b><input type="hidden" name="tag"></p>`, "Opslaan");
    },
    model: (turn) => (turn.sent ? ending(turn, "Klant opgeslagen") : turn.n ? [save[1]] : [save[0], check("vip")]),
    rows: [row(0), row(1, FREE)],
  }),
  "a-pager-comes-to-life": () => ({
    task: "Geef de orders van {{name}}",
    path: "/?name={{name}}",
    request: { schema: { type: "array", items: { type: "string" } } },
    site: ({ data }) => `<h1>${data.name}</h1>${table(["Order", "Staat"], [["O-11", "Open"], ["O-12", "Dicht"]])}<button ${data.name === "Cy Young" ? "" : "disabled"}>Meer</button>`,
    model: ({ vars }) => (vars.name === "Cy Young" ? giveUp : done(["O-11", "O-12"])),
    rows: [{ vars: { name: NAMES[0] }, result: ["O-11", "O-12"] }, { vars: { name: NAMES[1] }, result: ["O-11", "O-12"], free: true }, refused(2)],
  }),
  "two-columns-were-equal": () => ({
    task: "Wat moet {{name}} nog betalen?",
    request: { schema: object({ bedrag: "number" }) },
    site: () => table(["Klant", "Bedrag", "Open"], [["Ana Silva", "120", "120"], ["Ben Okafor", "900", "250"], ["Cy Young", "70", "30"]]),
    model: ({ vars }) => done({ bedrag: vars.name === "Ana Silva" ? 120 : 250 }),
    rows: [
      { vars: { name: NAMES[0] }, result: { bedrag: 120 } },
      { vars: { name: NAMES[1] }, result: { bedrag: 250 } },
      { vars: { name: NAMES[2] }, result: { bedrag: 30 }, free: true },
    ],
  }),
  "no-room-for-the-verdict": (records) => ({
    task: "Voeg {{name}} toe",
    request: { limits: { modelCalls: 2 } },
    site: ({ post, data }) => (post ? records.push(data.name) && "Klant opgeslagen." : form(name, "Opslaan")),
    model: sends(save, "Klant opgeslagen"),
    rows: [row(0, { shows: { recipeId: null, verified: "evidence" } })],
  }),
} satisfies Scenarios;
