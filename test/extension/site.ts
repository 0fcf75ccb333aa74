import { servePages } from "../support/browser.ts";

export const LOGIN = "login-f3a9c1";
const html = (body: string, init: ResponseInit = {}) =>
  new Response(`<!doctype html><meta charset=utf-8>${body}`, {
    ...init,
    headers: { "content-type": "text/html", ...init.headers },
  });

/** A desk behind a sign-in, which keeps the notes that it is sent. */
export function serveDesk() {
  const desk = {
    notes: [] as string[],
    /** Runs when a note has arrived and its answer has not left. */
    beforeAnswer: (): unknown => undefined,
  };
  const signedIn = (page: (request: Request) => string | Promise<string>) => async (request: Request) =>
    request.headers.get("cookie")?.includes(LOGIN)
      ? html(await page(request), { headers: { "set-cookie": `id=${LOGIN}; HttpOnly` } })
      : html(
          `<title>Sign in</title><form method=post action=/login><label>Password <input type=password name=password></label>
           <button>Sign in</button></form>`,
        );
  const site = servePages({
    "/login": () => html("", { status: 303, headers: { location: "/", "set-cookie": `id=${LOGIN}; HttpOnly` } }),
    "/": signedIn(
      () => `<title>Front desk</title><h1 data-mark="only-in-markup">Ana's desk</h1>
        <form method=post action=/notes><label>Note <input name=note></label><button>Save</button></form>
        <table><tr><th>Room<th>Guest<tr><td>12<td>Zoë<tr><td>14<td>Li, Wei</table>
        <a href=/rota target=_blank>Rota</a> <a href="${elsewhere.url}/">Supplier</a>`,
    ),
    "/rota": signedIn(() => "<title>Rota</title><h1>Marek is on nights</h1>"),
    "/notes": signedIn(async (request) => {
      const note = String((await request.formData()).get("note"));
      desk.notes.push(note);
      await desk.beforeAnswer();
      return `<title>Saved</title><h1>Your note was saved</h1><p>${Bun.escapeHTML(note)}</p><a href=/>Desk</a>`;
    }),
  });
  const elsewhere = servePages({ "/": "<title>Supplier</title><h1>Towels are in stock</h1>" });
  return Object.assign(desk, {
    url: site.url,
    requests: site.requests,
    elsewhere,
    [Symbol.dispose]() {
      site[Symbol.dispose]();
      elsewhere[Symbol.dispose]();
    },
  });
}
