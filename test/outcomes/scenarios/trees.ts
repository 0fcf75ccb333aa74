/** Recipes that carry values, loop, branch and read lists must do so with no model, and stop where they cannot tell. */
import { check, click, done, ending, facts, fill, form, giveUp, input, list, object, redirect, type Scenarios, select, sends, table } from "../kit.ts";

const FREE = { free: true as const };
const goto = (url: string) => ({ type: "goto", url });
const rowsOf = (fields) => ({ type: "array", items: { type: "object", properties: fields } });

export default {
  "a-subject-is-carried-to-another-page": (records) => {
    const subjects = { "71": "Printer hält an", "72": "Tür klemmt im Lager", "73": "Kein Netz" };
    return {
      task: "Übertrage den Betreff von Ticket {{id}} in einen neuen Auftrag",
      path: "/ticket?id={{id}}",
      site({ path, post, data }) {
        if (post) return records.push(data.title) && "<p>Auftrag angelegt.</p>";
        if (path === "/new") return form(input("title", "Titel"), "Anlegen");
        return `<h1>Ticket ${data.id}</h1>${facts(data.id === "73" ? { Melder: "Ida" } : { Betreff: subjects[data.id], Melder: "Ida" })}<a href="/new">Neuer Auftrag</a>`;
      },
      model: (turn) => (turn.vars.id === "73" ? giveUp : sends([click("Neuer Auftrag"), fill("Titel", subjects[turn.vars.id]), click("Anlegen")], "Auftrag angelegt")(turn)),
      rows: [
        { vars: { id: "71" }, stores: [subjects[71]] },
        { vars: { id: "72" }, stores: [subjects[72]], ...FREE },
        { vars: { id: "73" }, impossible: true },
      ],
    };
  },
  "each-row-that-waits": (records) => {
    let orders: string[][] = [];
    const set = (...states: string[]) => () => {
      orders = states.map((state, at) => [`B-${states.length}${at}`, state]);
    };
    return {
      task: "Godkend hver ordre, der står som Venter",
      brief: { repeats: true },
      site({ post, data }) {
        const order = orders.find(([id]) => id === data.id);
        if (post && order) order[1] = records.push(data.id) ? "Godkendt" : "";
        const button = (id: string) => form(`<input type="hidden" name="id" value="${id}">`, "Godkend");
        return `${post ? `<p role="status">Ordren er godkendt.</p>` : ""}${table(["Ordre", "Status", ""], orders.map(([id, state]) => [id, state, button(id)]))}`;
      },
      model(turn) {
        const [id] = orders.find(([, state]) => state === "Venter") ?? [];
        return id ? { rule: { column: "Status", is: "=", value: "Venter" }, actions: [click("Godkend", id)] } : ending(turn, "Ordren er godkendt");
      },
      rows: [
        { before: set("Venter", "Afvist", "Venter"), stores: ["B-30", "B-32"] },
        { before: set("Afvist", "Venter", "Venter", "Godkendt", "Venter"), stores: ["B-51", "B-52", "B-54"], ...FREE },
        { before: set("Afvist", "Godkendt"), ...FREE },
        { before: set("Afventer", "Godkendt"), impossible: true },
      ],
    };
  },
  "the-cheapest-by-a-rule": (records) => {
    const prices = { Lim: ["1.200,00", "980,50", "1.050,00"], Tape: ["45,00", "120,00", "9,95"], Snor: ["5,00", "5,00", "8,00"] };
    const names = ["Nord", "Syd", "Vest"];
    const offer = (name: string) => form(`<input type="hidden" name="from" value="${name}">`, "Bestil");
    return {
      task: "Bestil {{item}} hos den billigste leverandør",
      path: "/?item={{item}}",
      brief: { compares: true },
      site: ({ post, data }) =>
        post ? records.push(data.from) && "<p>Tak for din bestilling.</p>" : table(["Leverandør", "Pris", ""], names.map((name, at) => [name, `${prices[data.item][at]} kr.`, offer(name)])),
      model(turn) {
        if (turn.vars.item === "Snor") return giveUp;
        return turn.sent ? ending(turn, "Tak for din bestilling") : { judged: true, rule: { column: "Pris", is: "min" }, actions: [click("Bestil", "Syd")] };
      },
      rows: [
        { vars: { item: "Lim" }, stores: ["Syd"] },
        { vars: { item: "Tape" }, stores: ["Vest"], ...FREE },
        { vars: { item: "Snor" }, impossible: true },
      ],
    };
  },
  "a-rule-that-the-model-did-not-follow": (records) => ({
    task: "Bestil {{item}} hos den bedste leverandør",
    brief: { compares: true },
    site: ({ post, data }) =>
      post
        ? records.push(data.from) && "<p>Tak for din bestilling.</p>"
        : table(["Leverandør", "Pris", ""], [["Nord", "10"], ["Syd", "20"], ["Vest", "30"]].map(([name, price]) => [name, price, form(`<input type="hidden" name="from" value="${name}">`, "Bestil")])),
    model: (turn) => (turn.sent ? ending(turn, "Tak for din bestilling") : { judged: true, rule: { column: "Pris", is: "min" }, actions: [click("Bestil", "Syd")] }),
    rows: [{ vars: { item: "Lim" }, stores: ["Syd"] }, { vars: { item: "Tape" }, stores: ["Syd"] }],
  }),
  "the-lines-of-an-order": (records) => {
    const lines: string[] = [];
    const page = () => `${table(["Vare", "Antal"], lines.map((line) => line.split(":")))}${form(input("item", "Vare") + input("count", "Antal"), "Tilføj linje", "/line")}${form("", "Afsend ordre", "/send")}`;
    const add = (item: string, count: string) => [fill("Vare", item), fill("Antal", count), click("Tilføj linje")];
    return {
      task: "Opret en ordre med linjerne {{lines}}",
      brief: { repeats: true },
      site({ path, data }) {
        if (path === "/line") return lines.push(`${data.item}:${data.count}`) && redirect("/");
        return path === "/send" ? records.push(lines.splice(0).join()) && "<p>Ordren er afsendt.</p>" : page();
      },
      model: (turn) => [add("Bolte", "20"), add("Skruer", "35"), [click("Afsend ordre")]][turn.n] ?? ending(turn, "Ordren er afsendt"),
      rows: [
        { vars: { lines: "20 x Bolte; 35 x Skruer" }, stores: ["Bolte:20,Skruer:35"] },
        { vars: { lines: "4 x Søm; 12 x Lim; 7 x Hængsler" }, stores: ["Søm:4,Lim:12,Hængsler:7"], ...FREE },
        { vars: { lines: "9 x Tape" }, stores: ["Tape:9"], ...FREE },
      ],
    };
  },
  "rows-that-take-two-paths": (records) => {
    const known = ["Ana Silva", "Cy Young"];
    const row = (name: string, more = {}) => ({ vars: { name, phone: `555-01${name.length}${name.charCodeAt(0)}` }, stores: [`${known.includes(name) ? "changed" : "added"} ${name}`], ...more });
    return {
      task: "Gem telefonnummeret {{phone}} for {{name}}",
      path: "/?name={{name}}",
      site({ path, post, data }) {
        if (post) return records.push(`${path.slice(1)} ${data.name}`) && `<p>${path === "/added" ? "Kunden er oprettet" : "Kunden er rettet"}.</p>`;
        if (path === "/new") return form(input("name", "Navn") + input("phone", "Telefon"), "Opret", "/added");
        if (path === "/edit") return `<h1>${data.name}</h1>${form(`<input type="hidden" name="name" value="${data.name}">${input("phone", "Telefon")}`, "Gem", "/changed")}`;
        return known.includes(data.name) ? `<h1>${data.name}</h1><a href="/edit?name=${data.name}">Ret kunde</a>` : `<p>Ingen fundet.</p><a href="/new">Ny kunde</a>`;
      },
      model(turn) {
        const edit = [click("Ret kunde"), fill("Telefon", "{{phone}}"), click("Gem")];
        const add = [click("Ny kunde"), fill("Navn", "{{name}}"), fill("Telefon", "{{phone}}"), click("Opret")];
        return known.includes(turn.vars.name) ? sends(edit, "Kunden er rettet")(turn) : sends(add, "Kunden er oprettet")(turn);
      },
      rows: [row("Ana Silva"), row("Ben Okafor"), row("Cy Young", FREE), row("Di Chen", FREE)],
    };
  },
  "a-welcome-dialog-comes-and-goes": (records) => {
    let greets = true;
    const welcome = `<dialog id="hello"><p>Velkommen!</p><button onclick="hello.close()">Forstået</button></dialog><script>hello.showModal()</script>`;
    const row = (name: string, isGreeted: boolean, more = {}) => ({ vars: { name }, stores: [name], before: () => { greets = isGreeted; }, ...more });
    return {
      task: "Tilføj {{name}}",
      site: ({ post, data }) => (post ? records.push(data.name) && "<p>Kunden er gemt.</p>" : form(input("name", "Navn"), "Gem") + (greets ? welcome : "")),
      model: sends([click("Forstået"), fill("Navn", "{{name}}"), click("Gem")], "Kunden er gemt"),
      rows: [row("Ana Silva", true), row("Ben Okafor", false, FREE), row("Cy Young", true, FREE)],
    };
  },
  "a-section-that-stays-open": (records) => {
    let isOpen = false;
    const section = () => `<button type="button" aria-expanded="${isOpen}" onclick="ariaExpanded = !(more.hidden = !more.hidden)">Mere</button><div id="more" ${isOpen ? "" : "hidden"}>${input("name", "Navn")}</div>`;
    return {
      task: "Tilføj {{name}}",
      site: ({ post, data }) => (post ? records.push(data.name) && "<p>Kunden er gemt.</p>" : form(section(), "Gem")),
      model: sends([click("Mere"), fill("Navn", "{{name}}"), click("Gem")], "Kunden er gemt"),
      rows: [{ vars: { name: "Ana Silva" }, stores: ["Ana Silva"] }, { vars: { name: "Ben Okafor" }, stores: ["Ben Okafor"], before: () => { isOpen = true; }, ...FREE }],
    };
  },
  "spare-columns-and-a-reformatted-date": (records) => ({
    task: "Meld {{name}} syg fra {{day}}",
    site: ({ post, data }) => (post ? records.push(`${data.name} ${data.day}`) && "<p>Meldingen er gemt.</p>" : form(input("name", "Navn") + input("day", "Fra dato"), "Gem")),
    model: sends([fill("Navn", "{{name}}"), fill("Fra dato", "24.03.2031"), click("Gem")], "Meldingen er gemt"),
    rows: [
      { vars: { name: "Ana Silva", day: "2031-03-24", export_id: "X-1041" }, stores: ["Ana Silva 24.03.2031"] },
      { vars: { name: "Ben Okafor", day: "2031-11-02", export_id: "X-1042", batch: "77" }, stores: ["Ben Okafor 02.11.2031"], ...FREE },
    ],
  }),
  "ticked-rows-of-a-form-that-also-searches": (records) => ({
    task: "Giv {{name}} rollen {{role}}",
    site({ data }) {
      if (data.who) return records.push(`${data.who} ${data.role}`) && redirect("/?done=1");
      const people = ["Ana Silva", "Ben Okafor"].map((name) => [`<input type="checkbox" name="who" value="${name}" aria-label="Vælg ${name}">`, name, "Læser"]);
      return `${data.done ? "<p>Rollen er ændret.</p>" : ""}<form method="get"><input type="search" name="s" aria-label="Søg">${list("role", "Ny rolle", ["", "Redaktør", "Ejer"])}<button>Skift</button>${table(["", "Navn", "Rolle"], people)}</form>`;
    },
    model: sends([check("Vælg {{name}}"), select("Ny rolle", "{{role}}"), click("Skift")], "Rollen er ændret"),
    rows: [
      { vars: { name: "Ana Silva", role: "Ejer" }, stores: ["Ana Silva Ejer"], shows: { committed: true } },
      { vars: { name: "Ben Okafor", role: "Redaktør" }, stores: ["Ben Okafor Redaktør"], ...FREE },
    ],
  }),
  "a-table-grows-pages": () => {
    const sizes = { Nord: 3, Syd: 8, Vest: 8 };
    const all = (region: string) => Array.from({ length: sizes[region] }, (_, at) => ({ nr: 100 + at, navn: `${region}kunde ${"ABCDEFGH"[at]}`, by: at % 2 ? null : "Vejle" }));
    return {
      task: "Hent alle kunder i {{region}}",
      path: "/?region={{region}}",
      request: { schema: rowsOf({ nr: { type: "integer" }, navn: { type: "string" }, by: { type: ["string", "null"] } }) },
      site({ data: { region, side = 1 } }) {
        if (region === "Vest" && side > 2) return new Response("Fejl", { status: 500 });
        const shown = all(region).slice(side * 3 - 3, side * 3);
        const more = side * 3 < sizes[region] ? `<a href="/?region=${region}&side=${Number(side) + 1}">Videre</a>` : "";
        return `<nav><a href="/?region=${region}&query_id=2">Mine kunder</a></nav><main><h1>${region}</h1>${table(["Nr", "Navn", "By"], shown.map(({ nr, navn, by }) => [nr, navn, by ?? ""]))}${more}</main>`;
      },
      model: ({ vars }) => (vars.region === "Nord" ? done(all("Nord"), "Nord") : giveUp),
      rows: [
        { vars: { region: "Nord" }, result: all("Nord") },
        { vars: { region: "Syd" }, result: all("Syd"), ...FREE },
        { vars: { region: "Vest" }, impossible: true },
      ],
    };
  },
  "a-title-under-the-records-heading": () => ({
    task: "Donne le sujet",
    path: "/?id={{id}}",
    request: { schema: object({ subject: "string" }) },
    site: ({ data }) => `<h3>Requêtes</h3><h2>Anomalie #${data.id} ouverte</h2><h3>${data.id === "31" ? "Le volet grince" : "La porte coince"}</h3><p>Ajoutée hier.</p>`,
    model: () => done({ subject: "Le volet grince" }, "Le volet grince"),
    rows: [{ vars: { id: "31" }, result: { subject: "Le volet grince" } }, { vars: { id: "47" }, result: { subject: "La porte coince" }, ...FREE }],
  }),
} satisfies Scenarios;
