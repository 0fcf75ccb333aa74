import { servePages } from "../support/browser.ts";

const page = (body: string, headers = {}) =>
  new Response(`<!doctype html>${body}`, { headers: { "content-type": "text/html; charset=utf-8", ...headers } });

/** A small site with a form, a login, a download, an upload and a gate that holds a run until the test opens it. */
export function startSite() {
  const received: string[] = [];
  const reached = new Set<string>();
  const gates = new Map<string, PromiseWithResolvers<void>>();
  const paramOf = (request: Request, name: string) => new URL(request.url).searchParams.get(name) ?? "";
  const gateNamed = (name: string) => gates.get(name) ?? gates.set(name, Promise.withResolvers()).get(name)!;

  const pages = servePages({
    "/form": `<form method="post" action="/submit"><label>Name <input name="name"></label><button>Send</button></form>`,
    async "/submit"(request) {
      const name = String((await request.formData()).get("name"));
      received.push(name);
      return page(`<h1>Thank you, ${Bun.escapeHTML(name)}</h1>`);
    },
    "/login": (request) => page("Signed in", { "set-cookie": `user=${paramOf(request, "as")}; HttpOnly` }),
    "/whoami": (request) => page(`You are ${request.headers.get("cookie")?.match(/user=([\w-]+)/)?.[1] ?? "nobody"}`),
    "/report": () =>
      new Response("a,b\n1,2\n", {
        headers: { "content-type": "text/csv", "content-disposition": 'attachment; filename="../../report.csv"' },
      }),
    "/upload": `<form method="post" action="/receive" enctype="multipart/form-data">
      <label>Document <input type="file" name="file"></label><button>Send</button></form>`,
    async "/receive"(request) {
      const file = (await request.formData()).get("file") as File;
      received.push(`${file.name}: ${await file.text()}`);
      return page("Thank you");
    },
    async "/gate"(request) {
      reached.add(paramOf(request, "name"));
      await gateNamed(paramOf(request, "name")).promise;
      return page("Through");
    },
  });

  const submit = (name: string) => [
    pages.goto("/form"),
    { type: "fill", target: { name: "Name" }, value: name },
    { type: "click", target: { name: "Send" } },
  ];

  function gate() {
    const name = crypto.randomUUID();
    return {
      action: pages.goto(`/gate?name=${name}`),
      open: gateNamed(name).resolve,
      isReached: () => reached.has(name),
    };
  }

  return { ...pages, received, submit, gate, whoami: [pages.goto("/whoami"), { type: "read" }] };
}

/** An action that outlasts any test. */
export const forever = { type: "wait", ms: 600_000 };
