/** The record of writes, `committed`, and the guards that read them. */
import { app, click, done, ending, fill, form, giveUp, html, input, redirect, type Scenarios, SOCKET, sends, table } from "../kit.ts";

const name = input("name", "Nome");
const save = [fill("Nome", "{{name}}"), click("Salva")];
const STEPS = "Fill 'Nome' with {{name}}, then click 'Salva'";
const ana = { vars: { name: "Ana Silva" }, stores: ["Ana Silva"] };
const refusedBen = { vars: { name: "Ben Okafor" }, impossible: true as const };
const LOGIN = `<h1>Accesso</h1>${form(`${input("user", "Utente")}<label>Parola <input type="password"></label>`, "Entra")}`;

export default {
  "a-later-query-does-not-pass-a-failed-call": () => ({
    task: "Aggiungi {{name}}",
    site({ post, data }) {
      if (!post) return app(name, "Salva", `await post("/rpc", { call: "add", data }); await post("/rpc", { call: "find", q: data.name }); say("Fatto")`);
      return data.call === "add" ? html("", 409) : { hits: [] };
    },
    model: sends(save, "Fatto"),
    rows: [{ ...refusedBen, shows: { writes: [{ step: 2, method: "POST", status: 409, fate: "refused" }, { fate: "accepted" }] } }],
  }),
  "the-write-shares-its-address-with-polling": () => ({
    task: "Click 'Approva', then wait for 'Fatto'",
    site({ post, data }) {
      if (!post) return app("", "Approva", `post("/rpc", { call: "approve" }); say("Fatto")`, `setInterval(() => post("/rpc", { call: "poll" }), 40)`);
      return data.call === "approve" ? html("", 403) : {};
    },
    rows: [{ impossible: true, shows: { error: { reason: "write_refused" } } }],
  }),
  "the-second-part-of-a-form-fails": () => ({
    task: "Fill 'Nome' with {{name}}, fill 'Via' with 'Via Roma', click 'Salva', then wait for 'Fatto'",
    site({ path, post }) {
      if (!post) return app(name + input("street", "Via"), "Salva", `await post("/person", { name: data.name }); await post("/address", { street: data.street }); say("Fatto")`);
      return path === "/address" ? html("", 422) : {};
    },
    rows: [refusedBen],
  }),
  "sent-after-the-time-to-undo": (records) => ({
    task: "Click 'Invia'",
    site: ({ post }) => (post ? { id: records.push("sent") } : app("", "Invia", `say("Inviato. Annulla"); setTimeout(() => post("/send", {}), 1500)`)),
    rows: [{ stores: ["sent"], shows: { committed: true } }],
  }),
  "saved-by-the-pages-own-interval": (records) => ({
    task: "Fill 'Nome' with {{name}}, then wait for 'Salvato'",
    site: ({ post, data }) =>
      post
        ? { id: records.push(data.name) }
        : app(name, "Stampa", "", `say("Salvato"); let kept = ""; setInterval(() => form.name.value !== kept && post("/draft", { name: (kept = form.name.value) }), 1500)`),
    rows: [ana],
  }),
  "a-heartbeat-is-no-answer": () => ({
    task: `${STEPS}, then wait for 'Fatto'`.replace(", then click", ", click"),
    site: () => app(name, "Salva", `socket.send(JSON.stringify({ id: 7, ...data })); say("Fatto")`, SOCKET),
    socket(_, reply) {
      reply({ id: 1, online: 3 });
      setTimeout(() => reply({ id: 7, error: "No" }), 1200);
    },
    rows: [{ ...refusedBen, shows: { writes: [{ method: "WS", status: null, fate: "refused" }] } }],
  }),
  "the-browser-refuses-the-form": () => ({
    task: "Click 'Salva'",
    site: () => form(`<label>Nome <input name="name" required></label>`, "Salva"),
    rows: [{ impossible: true, shows: { committed: false, writes: [] } }],
  }),
  "an-inert-next-and-a-route-change": () => ({
    request: { actions: [click("Avanti"), click("Altro"), { type: "wait", text: "Mai", timeoutMs: 100 }] },
    site: () => `<button onclick="more.hidden = false">Avanti</button><button id="more" hidden onclick="history.pushState(0, '', '/two')">Altro</button>`,
    rows: [{ impossible: true, shows: { committed: false } }],
  }),
  "a-link-to-a-form-commits-nothing": () => ({
    request: { actions: [click("Delete or change"), fill("Nome", "Ana"), { type: "wait", text: "Mai", timeoutMs: 100 }] },
    site: ({ path }) => (path === "/" ? `<a href="/customers/7">Delete or change</a>` : form(name, "Salva")),
    rows: [{ impossible: true, shows: { committed: false, writes: [] } }],
  }),
  "a-link-that-worked-is-not-retried": (records) => ({
    job: true,
    path: "/?invoice={{invoice}}",
    request: { retries: 1, actions: [click("Sollecita"), { type: "wait", text: "Mai", timeoutMs: 100 }] },
    site: ({ path, data }) => (path === "/" ? `<a href="/remind?invoice=${data.invoice}">Sollecita</a>` : records.push(data.invoice) && "Fatto"),
    rows: [{ vars: { invoice: "F-1" }, stores: ["F-1"], mayFail: true, shows: { committed: true } }],
  }),
  "a-model-follows-a-timed-out-link-again": (records) => ({
    task: "Sollecita la fattura",
    site: ({ path }) => (path === "/" ? `<a href="/remind?id=1">Sollecita</a>` : records.push("1") && html(`<a href="/">Indietro</a>`, 504)),
    model: ({ n }) => [[click("Sollecita")], [click("Indietro"), click("Sollecita")]][n] ?? giveUp,
    rows: [{ stores: ["1"], mayFail: true }],
  }),
  "enter-and-then-the-button": (records) => ({
    task: "Aggiungi {{name}}",
    site: ({ post, data }) => (post ? { id: records.push(data.name) } : app(name, "Salva", `await post("/", { ...data, key: crypto.randomUUID() }); say("Fatto")`)),
    model: (turn) => (turn.n ? giveUp : [save[0], { type: "press", key: "Enter" }, save[1]]),
    rows: [{ ...ana, mayFail: true }],
  }),
  "sent-again-with-one-more-field": (records) => ({
    task: "Aggiungi {{name}}",
    site: ({ post, data }) => (post && records.push(data.name) ? redirect("/") : form(name + input("note", "Nota"), "Salva")),
    model: ({ n }) => [save, [save[0], fill("Nota", "nuovo"), save[1]]][n] ?? giveUp,
    rows: [{ ...ana, mayFail: true }],
  }),
  "a-refusal-in-black-is-mended-and-not-learned": (records) => ({
    task: "Aggiungi {{name}} di Roma",
    site({ post, data }) {
      if (!post) return app(name + input("town", "Città"), "Salva", `say((await (await post("/", data)).json()).testo)`);
      return { testo: data.name === "Ana Silva" && !data.town ? "Manca la città" : records.push(data.name) && "Cliente salvato" };
    },
    model: (turn) => [save, [fill("Città", "Roma"), save[1]]][turn.n] ?? ending(turn, "Cliente salvato"),
    tells: /Manca la città(?![\s\S]*Cliente salvato)/,
    rows: [ana, { vars: { name: "Ben Okafor" }, stores: ["Ben Okafor"], free: true }],
  }),
  "every-read-is-a-post": (records) => ({
    task: "Blocca il cliente Zoe",
    site({ path, post, data }) {
      if (path === "/block") return records.push("Zoe") && "Cliente bloccato";
      const page = post ? Number(data.page) : 1;
      const pager = form(`<input type="hidden" name="page" value="${page + 1}">`, "Avanti");
      return table(["Cliente", ""], [[["", "Ana", "Ben", "Cy", "Zoe"][page], form("", "Blocca", "/block")]]) + pager;
    },
    model: (turn) => (records.length ? ending(turn, "Cliente bloccato") : [click(turn.n < 3 ? "Avanti" : "Blocca")]),
    rows: [{ stores: ["Zoe"] }],
  }),
  "a-search-by-post-is-done-again-after-the-save": (records) => ({
    task: "Blocca {{name}}",
    site({ path, post, data }) {
      const search = form(input("who", "Cerca"), "Vai", "/find");
      if (path === "/block") return records.push(data.who) && search;
      if (!post) return search;
      return `<p>${data.who}: ${records.length ? "bloccato" : "attivo"}</p>${form(`<input type="hidden" name="who" value="${data.who}">`, "Blocca", "/block")}`;
    },
    model: sends([fill("Cerca", "{{name}}"), click("Vai"), click("Blocca"), fill("Cerca", "{{name}}"), click("Vai")], "{{name}}: bloccato"),
    rows: [ana, { vars: { name: "Ben Okafor" }, stores: ["Ben Okafor"], free: true }],
  }),
  "a-read-by-post-is-tried-again": () => {
    let calls = 0;
    return {
      task: "Qual è il saldo di {{name}}?",
      site: ({ post }) => (!post ? app(name, "Salva", `const answer = await post("/rpc", data); say(answer.ok ? "Saldo: 41,20" : "")`) : calls++ ? {} : html("", 504)),
      model: ({ n }) => [save, [save[1]]][n] ?? done("41,20", "Saldo: 41,20"),
      rows: [{ vars: { name: "Ana" }, result: "41,20" }],
    };
  },
  "a-draft-is-filled-past-an-inert-next": (records) => ({
    task: "Compila la domanda per {{name}}, senza inviarla",
    brief: { changes: false, mustNotSend: true },
    site: ({ post, data }) => (post ? records.push(data.name) && "OK" : form(`<button type="button" onclick="two.hidden = false">Avanti</button><div id="two" hidden>${name}</div>`, "Salva")),
    model: ({ n }) => (n ? done("Compilata") : [click("Avanti"), save[0]]),
    rows: [{ vars: { name: "Ana" }, shows: { committed: false } }, { vars: { name: "Ben" }, free: true }],
  }),
  "the-caller-forbids-submitting": (records) => ({
    task: STEPS,
    request: { forbid: ["submit"] },
    site: ({ post, data }) => (post ? { id: records.push(data.name) } : app(name, "Salva", `post("/", data); say("Fatto")`)),
    rows: [{ ...refusedBen, free: true, shows: { committed: false, error: { code: "forbidden", reason: "must_not_send" } } }],
  }),
  "a-later-brief-cannot-loosen-the-first": (records) => ({
    task: "Compila il modulo per {{name}}, senza inviarlo",
    site: ({ post, data }) => (post ? records.push(data.name) && "OK" : form(name, "Salva")),
    model: ({ n }) => ({ brief: { changes: true, mustNotSend: n === 0 }, actions: n < 2 ? [save[n]] : giveUp }),
    rows: [refusedBen],
  }),
  "a-success-in-red": (records) => ({
    task: STEPS,
    site: ({ post, data }) => (post && records.push(data.name) ? `<p style="color:red">保存成功</p>` : "") + form(name, "Salva"),
    rows: [ana, { vars: { name: "Ben Okafor" }, stores: ["Ben Okafor"], free: true }],
  }),
  "a-refusal-in-red-by-a-style-sheet": () => ({
    noModel: true,
    task: STEPS,
    site: ({ post }) => `<style>.hata { color: #d00 }</style>${post ? `<p class="hata">Kayıt zaten var</p>` : ""}${form(name, "Salva")}`,
    rows: [refusedBen],
  }),
  "a-row-unlike-the-others": (records) => ({
    noModel: true,
    job: true,
    task: STEPS,
    site: ({ post, data }) => (!post ? form(name, "Salva") : data.name === "Ben Okafor" ? "Esiste già." : `Cliente n. ${100 + records.push(data.name)} salvato: ${data.name}`),
    rows: [ana, { vars: { name: "Cy Young" }, stores: ["Cy Young"] }, refusedBen],
  }),
  "the-awaited-word-in-its-denial": (records) => ({
    job: true,
    task: "Fill 'Nome' with {{name}}, click 'Salva', then wait for 'salvato'",
    site: ({ post, data }) => (!post ? form(name, "Salva") : data.name === "Ana Silva" && records.push(data.name) ? "Cliente salvato" : "Cliente non salvato"),
    tells: /non salvato/,
    rows: [{ ...ana, free: true }, refusedBen],
  }),
  "the-sign-in-page-comes-in-place": () => ({
    noModel: true,
    task: STEPS,
    site: ({ post }) => (post ? LOGIN : form(name, "Salva")),
    rows: [{ ...refusedBen, shows: { error: { reason: "sign_in_page" } } }],
  }),
  "a-read-ends-on-the-sign-in-page": () => ({
    noModel: true,
    task: "Read the page",
    path: "/fatture",
    site: ({ path }) => (path === "/accesso" ? LOGIN : redirect("/accesso")),
    rows: [{ impossible: true }],
  }),
  "a-blocked-page-is-read-on-the-way": () => ({
    noModel: true,
    task: "Read the page, click 'Home', then read the page",
    site: ({ path }) => (path === "/" ? html(`Troppe richieste <a href="/home">Home</a>`, 429) : "Benvenuti"),
    rows: [{ impossible: true, shows: { error: { reason: "error_page" } } }],
  }),
  "signing-in-and-out-again": () => ({
    noModel: true,
    task: "Fill 'Parola' with 'segreta', click 'Entra', then click 'Esci'",
    site: ({ path, post }) => (path === "/" ? (post ? redirect("/conto") : LOGIN) : post ? redirect("/") : form("", "Esci")),
    rows: [{}],
  }),
  "a-name-is-never-a-prefix": (records) => ({
    noModel: true,
    task: "Click {{name}}",
    site: ({ post }) => (post ? records.push("Dan Leeming") && "OK" : form("", "Dan Leeming")),
    rows: [{ vars: { name: "Dan Lee" }, impossible: true }],
  }),
} satisfies Scenarios;
