import { servePages } from "../support/browser.ts";

const html = (body: string, status = 200, headers = {}) =>
  new Response(`<!doctype html>${body}`, {
    status,
    headers: { "content-type": "text/html; charset=utf-8", ...headers },
  });
const seeOther = (location: string, headers = {}) => html("", 303, { location, ...headers });

const CITY = `<span id="city-label">City</span>
<input id="city" name="city" role="combobox" aria-labelledby="city-label" aria-controls="cities" autocomplete="off">
<ul id="cities" role="listbox" hidden style="position:absolute;background:#fff;margin:0"></ul>
<script>
  city.oninput = () => {
    const found = ["Lisbon", "Lille", "Porto"].filter((name) => name.startsWith(city.value));
    cities.innerHTML = found.map((name) => '<li role="option">' + name).join("");
    cities.hidden = false;
  };
  cities.onclick = ({ target }) => { city.value = target.textContent; cities.hidden = true; };
</script>`;

const CALENDAR = `<label>Starts <input id="starts" name="starts" readonly></label>
<div id="calendar" hidden style="position:absolute;background:#fff;width:220px"></div>
<script>
  let month = 0;
  function draw() {
    const title = new Date(2031, month).toLocaleDateString("en", { month: "long", year: "numeric" });
    const days = Array.from({ length: 28 }, (_, at) => '<button type="button" class="day">' + (at + 1) + "</button>");
    calendar.innerHTML = '<div><button type="button" class="prev">‹</button> <b>' + title + '</b> <button type="button" class="next">›</button></div>' + days.join("");
    calendar.hidden = false;
  }
  starts.onclick = draw;
  calendar.onclick = ({ target }) => {
    if (!target.matches(".day")) return draw((month += target.matches(".next") - target.matches(".prev")));
    starts.value = new Date(2031, month, target.textContent).toLocaleDateString("de");
    calendar.hidden = true;
  };
</script>`;

/** All that a script can do to look like a person. */
const FORGERY = `<label><input type="checkbox" id="spy"> Share my data</label> <input id="trap" aria-label="Trap">
<button type="button" id="bait">Bait</button>
<script>
  addEventListener("load", () => setTimeout(() => {
    trap.focus();
    document.execCommand("insertText", false, "forged");
    trap.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
    bait.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true }));
    spy.click();
    bait.click();
    trap.blur();
    globalThis.legworkReport?.(JSON.stringify({ gesture: { id: 1, start: {}, deeds: [{ action: { type: "reload" } }] } }));
    document.body.append(Object.assign(document.createElement("hr"), { id: "forged" }));
  }, 50));
</script>`;

/** Controls that their names alone do not tell apart, and widgets that say little of themselves. */
const AWKWARD = `<div><b>Issues</b><br><a href="#issue">New</a></div><p><b>Users</b><br><a href="#user">New</a></p>
<table>${[26, 2]
  .map(
    (first) =>
      `<tr>${[0, 1, 2, 3, 4, 5, 6]
        .map((at) => ((first + at - 1) % 31) + 1)
        .map((day) => `<td><button aria-label="Day ${day}">${day}</button>`)
        .join("")}`,
  )
  .join("")}</table>
<p>Price</p><div style="position:relative;width:400px;height:20px">
  <div role="slider" class="upper" tabindex="0" aria-valuenow="80" onkeydown="this.ariaValueNow -= 10"
    style="position:absolute;left:320px;width:20px;height:20px;background:#888"></div></div>
<div id="code" contenteditable aria-label="Code" style="white-space:pre;font-family:monospace;height:50px"></div>
<div role="radiogroup">${'<span role="radio" aria-label="star" aria-checked="false" onclick="ariaChecked = true">★</span>'.repeat(3)}</div>
<script>
  code.onpaste = (event) => { event.preventDefault(); code.textContent = event.clipboardData.getData("text/plain"); };
  code.onbeforeinput = (event) => event.preventDefault();
</script>`;

const PEOPLE = ["Ana Silva", "Ben Okoro", "Cleo Marsh", "Dan Lee", "Eva Lund"];

/** A small office: `received` holds what it took. Set `labels` to change its form. */
export function serveOffice() {
  const received: Record<string, string>[] = [];
  const labels = { name: "Full name", save: "Save" };
  async function take(request: Request) {
    const entries = [...(await request.formData())].map(([key, value]: any) => [key, value.name ?? value]);
    return Object.fromEntries(entries);
  }
  const isSignedIn = (request: Request) => request.headers.get("cookie")?.includes("user=ana");
  const form = (more: string, complaint = "") =>
    `<h1>New customer</h1>${complaint}<form method="post" enctype="multipart/form-data">
    <p><label>${labels.name} <input name="${labels.name === "Full name" ? "name" : "who"}" id="first"></label></p>${more}
    <p><button>${labels.save}</button></p></form>`.replace(' id="first"', ' class="first"');
  const formPage = (more: string) => async (request: Request) => {
    if (request.method === "GET") return html(form(more));
    const { who, ...sent } = await take(request);
    sent.name ??= who;
    if (sent.name === "Taken") return html(form(more, "<p>Sorry, that name is in use.</p>"), 422);
    received.push(sent);
    return html(`<h1>Customer saved</h1><p>Reference: C-${100 + received.length}</p>`);
  };
  const site = servePages({
    "/new": formPage(`<p><label>Email <input name="email"></label></p>
      <p><label>Plan <select name="plan"><option>Free<option>Team<option>Firm</select></label></p>
      <p><label><input type="checkbox" name="news"> Newsletter</label></p><div>${CITY}</div><div>${CALENDAR}</div>
      <p><label>Contract <input type="file" name="contract"></label></p>`),
    "/short": formPage('<p><label>Email <input name="email"></label></p>'),
    "/request": (request) =>
      html(`<h1>Request</h1><p>Applicant: ${PEOPLE[Number(new URL(request.url).searchParams.get("id"))]}</p>`),
    "/awkward": AWKWARD,
    "/forged": formPage(FORGERY),
    "/private": (request) => (isSignedIn(request) ? formPage("")(request) : seeOther("/login")),
    async "/login"(request) {
      const page = `<form method="post"><label>User <input name="user"></label>
        <label>Password <input name="pw" type="password" id="pw"></label>
        <button type="button" id="eye" onclick="pw.type = 'text'">Show</button> <button>Sign in</button></form>`;
      if (request.method === "GET") return html(page);
      return (await take(request)).pw === "hunter2-long" ? seeOther("/code") : html(`<p>No.</p>${page}`);
    },
    async "/code"(request) {
      if (request.method === "GET")
        return html('<form method="post"><label>Zahl <input name="z"></label><button>Weiter</button></form>');
      received.push(await take(request));
      return seeOther("/private", { "set-cookie": "user=ana" });
    },
    "/people"(request) {
      const page = Number(new URL(request.url).searchParams.get("page") ?? 1);
      const rows = PEOPLE.slice(3 * page - 3, 3 * page).map(
        (name) => `<tr><td>${name}<td>${name.length}0 €<td><button onclick="remove_(this)">Remove</button>`,
      );
      return html(`<table><thead><tr><th>Name<th>Owes<th></thead>${rows.join("")}</table>
        ${page === 1 ? '<a rel="next" href="?page=2">Weiter</a>' : ""}<p role="status" id="said"></p>
        <script>async function remove_(button) {
          const name = button.closest("tr").cells[0].textContent;
          if (!confirm("Remove " + name + "?")) return;
          await fetch("/take", { method: "POST", body: new URLSearchParams({ removed: name }) });
          said.textContent = "The person was removed.";
        }</script>`);
    },
    "/take": async (request) => Response.json({ ok: received.push(await take(request)) > 0 }),
    "/desk": `<div id="tools" style="width:80px">Tools</div><p style="margin-top:60px"><a href="/report.csv">Report</a></p>
      <script>tools.onmouseenter = () => tools.insertAdjacentHTML("afterend",
        '<div style="position:absolute;background:#fff"><a href="/board" target="_blank">Board</a></div>');</script>`,
    "/long": `<body style="height:5000px" onscroll="said.value = 'scrolled'"><div style="position:fixed">
      <input id="from" value="ha" oninput="said.value = value"> <output id="said"></output></div>`,
    "/report.csv": () => new Response("a,b", { headers: { "content-disposition": "attachment; filename=report.csv" } }),
    "/board": `<iframe src="{{other}}/note" height="60"></iframe>
      <section><h2>Open</h2><ul><li draggable="true">Paint the door<li draggable="true">Mend the roof</ul></section>
      <section id="done" style="height:120px" ondragover="event.preventDefault()"><h2>Done</h2></section>
      <script>
        let card;
        ondragstart = ({ target }) => { card = target; };
        done.ondrop = () => {
          done.append(card);
          fetch("/take", { method: "POST", body: new URLSearchParams({ done: card.textContent }) });
        };
      </script>`,
    "/note": `<div id="host"></div><script>
      const root = host.attachShadow({ mode: "open" });
      root.innerHTML = "<label>Note <input></label> <button>Keep</button>";
      root.querySelector("button").onclick = () =>
        fetch("/take", { method: "POST", body: new URLSearchParams({ note: root.querySelector("input").value }) });
      </script>`,
  });
  return { ...site, received, labels };
}
