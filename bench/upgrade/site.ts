export interface Site extends AsyncDisposable {
  url: string;
  /** The forms that arrived. */
  received: Record<string, string>[];
  /** The webhooks that it accepted. */
  hooks: { headers: Record<string, string>; body: string }[];
  /** Until this is called, the form does not load for names that start with "Late", and webhooks get a 503. */
  recover(): void;
}

const FORM = `<h1>Sign-up</h1><form method="post" action="/send">
  <p><label>Name <input name="name"></label></p><p><label>PIN <input name="pin"></label></p>
  <p><label>Team <select name="team"><option>Red<option>Blue</select></label></p>
  <p><label><input type="checkbox" name="agreed"> Agreed</label></p><button>Submit</button></form>`;

const PRICES = `<h1>Prices</h1><table><tr><th>Item<th>Price<tr><td>Tea<td>31<tr><td>Rice<td>84</table>
  <a href="/prices.csv" download>Export</a>`;

const page = (body: string, headers = {}): Response =>
  new Response(`<!doctype html><title>Club</title>${body}`, { headers: { "content-type": "text/html", ...headers } });

export function startSite(): Site {
  const received: Site["received"] = [];
  const hooks: Site["hooks"] = [];
  const recovered = Promise.withResolvers<void>();
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    routes: {
      "/form": async (request) => {
        if (request.url.includes("Late")) await recovered.promise;
        return page(FORM);
      },
      "/send": async (request) => {
        received.push(Object.fromEntries(new URLSearchParams(await request.text())));
        return page(`<h1>Thank you</h1><p>Reference: R-${1000 + received.length}</p>`);
      },
      "/prices": () => page(PRICES),
      "/prices.csv": () => new Response("Tea,31\n", { headers: { "content-type": "text/csv" } }),
      "/login": () => page("<p>Signed in</p>", { "set-cookie": "member=ana; Max-Age=86400" }),
      "/account": (request) => page(`<p>Cookie: ${request.headers.get("cookie")}</p>`),
      "/hook": async (request) => {
        if (Bun.peek.status(recovered.promise) === "pending") return new Response(null, { status: 503 });
        hooks.push({ headers: request.headers.toJSON(), body: await request.text() });
        return new Response();
      },
    },
    fetch: () => new Response("Not found", { status: 404 }),
  });
  const url = server.url.origin;
  return { url, received, hooks, recover: recovered.resolve, [Symbol.asyncDispose]: () => server.stop(true) };
}
