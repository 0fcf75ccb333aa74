import { decide } from "../support/scripted-model.ts";

export const LITERAL = 'Fill "Name" with {{name}}, fill "Code" with {{code}}, click "Send", then wait for "Thank you"';
/** No grammar reads this, so it takes a model. */
export const LOOSE = "Register this person with the name and code given";

/** What a scripted model replies to fill in the form, whose button may have another label. */
export const register = (button = "Send") => [
  { type: "fill", target: { name: "Name" }, value: "{{name}}" },
  { type: "fill", target: { name: "Code" }, value: "{{code}}" },
  { type: "click", target: { name: button } },
];
export const registering = (button?: string) => (call: { user: string }) =>
  decide(
    ...(call.user.includes("Thank you")
      ? [{ type: "done", result: "Registered", evidence: ["Thank you"] }]
      : register(button)),
  );

export const people = (count: number) =>
  Array.from({ length: count }, (_, index) => ({ name: `Zoë Peña ${index}`, code: String(index).padStart(5, "0") }));

const page = (body: string, init?: ResponseInit) =>
  new Response(`<!doctype html><meta charset="utf-8"><title>Register</title>${body}`, {
    ...init,
    headers: { "content-type": "text/html", ...init?.headers },
  });

/** A form that records what it is sent. The hooks may delay an answer, or give one in its place. */
/** Reads a row back from the site at `url`. */
export const confirmAt = (url: string) => ({
  url: `${new URL(url).origin}/list?code={{code}}`,
  shows: ["{{name}}", "{{code}}"],
  once: true,
});

export function startFormSite() {
  type Hook<Input> = (input: Input) => unknown;
  const fresh = () => ({
    received: [] as Record<string, string>[],
    cookies: [] as string[],
    button: '<button name="send">Send</button>',
    onOpen: undefined as Hook<URL> | undefined,
    onSend: undefined as Hook<Record<string, string>> | undefined,
  });
  const state = fresh();
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    async fetch(request) {
      const url = new URL(request.url);
      if (url.pathname === "/login") return page("Signed in", { headers: { "set-cookie": "user=ana" } });
      if (url.pathname === "/list") {
        const rows = state.received.filter(({ code }) => code === url.searchParams.get("code"));
        return page(`<ul>${rows.map(({ name, code }) => `<li>${Bun.escapeHTML(name)}, ${code}`).join("")}</ul>`);
      }
      if (url.pathname !== "/") return page("Not found", { status: 404 });
      if (request.method === "GET") {
        const answer = await state.onOpen?.(url);
        if (answer instanceof Response) return answer;
        return page(`<h1>Register</h1><form method="post">
          <p><label>Name <input name="name"></label><p><label>Code <input name="code" maxlength="5" value="none"></label>
          <p>${state.button}</form>`);
      }
      const form = new URLSearchParams(await request.text());
      const row = { name: form.get("name")!, code: form.get("code")! };
      state.received.push(row);
      state.cookies.push(request.headers.get("cookie") ?? "");
      const answer = await state.onSend?.(row);
      if (answer instanceof Response) return answer;
      return page("<h1>Thank you</h1>", { headers: { "set-cookie": `last=${row.code}` } });
    },
  });
  return Object.assign(state, {
    url: server.url.href,
    reset: () => void Object.assign(state, fresh()),
    /** What was received, in the order of the codes. */
    sorted: () => state.received.toSorted((a, b) => a.code.localeCompare(b.code)),
    [Symbol.asyncDispose]: () => server.stop(true),
  });
}

export const broken = () => new Response("Broken", { status: 500 });
