import { people } from "./form-site.ts";

export const PASSWORD = "hemmelig kode 7";
export const ADD = 'Fill "Name" with {{name}}, fill "Code" with {{code}}, click "Send", then wait for "Thank you"';
/** For rows that are meant to fail, which would each wait out the usual time limit. */
export const QUICK_ADD = ADD.replace("wait for", "wait up to 1 second for");
export const SIGN_IN = 'Fill "User" with ana, fill "Password" with {{password}}, then click "Enter"';
export const rows = people;

const page = (body: string, init?: ResponseInit) =>
  new Response(`<!doctype html><meta charset="utf-8"><title>Office</title>${body}`, {
    ...init,
    headers: { "content-type": "text/html", ...init?.headers },
  });
const redirect = (location: string, headers = {}) =>
  new Response(null, { status: 303, headers: { location, ...headers } });
const LOGIN_FORM = `<h1>Welcome</h1><form method="post" action="/login"><label>User <input name="user"></label>
  <label>Password <input name="password" type="password"></label><button>Enter</button></form>`;
const ENTRY_FORM = `<h1>Register</h1><form method="post" action="/people"><p><label>Name <input name="name"></label>
  <p><label>Code <input name="code"></label><p><button>Send</button></form>`;

type Visit = { path: string; post: boolean; data: Record<string, string> };

/** A register behind a login, whose sign-in form shows to everybody. `before` may answer any request in its place. */
export function startOfficeSite() {
  const fresh = () => ({
    stored: [] as Record<string, string>[],
    passwords: [] as string[],
    sessions: new Set<string>(),
    needsLogin: true,
    before: undefined as ((visit: Visit) => unknown) | undefined,
  });
  const state = fresh();
  async function answer(request: Request): Promise<Response> {
    const { pathname: path } = new URL(request.url);
    if (path === "/favicon.ico") return new Response(null, { status: 204 });
    const post = request.method === "POST";
    const data = Object.fromEntries(new URLSearchParams(await request.text()));
    const early = await state.before?.({ path, post, data });
    if (early instanceof Response) return early;
    if (path === "/login" && !post) return page(LOGIN_FORM);
    if (path === "/login") {
      state.passwords.push(data.password);
      if (data.password !== PASSWORD) return page(`<p style="color:red">Forkert kode</p>${LOGIN_FORM}`);
      const session = crypto.randomUUID();
      state.sessions.add(session);
      return redirect("/home", { "set-cookie": `session=${session}; max-age=3600` });
    }
    const session = /session=([\w-]+)/.exec(request.headers.get("cookie") ?? "")?.[1] ?? "";
    if (state.needsLogin && !state.sessions.has(session)) return redirect("/login");
    if (path === "/home") return page('<h1>Home</h1><a href="/new">Register someone</a>');
    if (path === "/new") return page(ENTRY_FORM);
    if (post) return redirect(`/people/${state.stored.push(data)}`);
    const person = state.stored[Number(path.split("/")[2]) - 1];
    return page(`<h1>Thank you</h1><dl><dt>Name<dd>${person?.name}<dt>Code<dd>${person?.code}</dl>`);
  }
  const listen = (port: number) => Bun.serve({ hostname: "127.0.0.1", port, fetch: answer });
  let server = listen(0);
  const { origin, port } = server.url;
  return Object.assign(state, {
    url: `${origin}/new`,
    signIn: { url: `${origin}/login`, task: SIGN_IN },
    secrets: (value = PASSWORD) => ({ password: { value, domains: ["127.0.0.1"] } }),
    reset: () => void Object.assign(state, fresh()),
    sorted: () => state.stored.toSorted((a, b) => a.code.localeCompare(b.code)),
    /** Takes no connections for a while. */
    async goDown(ms: number) {
      await server.stop(true);
      await Bun.sleep(ms);
      server = listen(Number(port));
    },
    [Symbol.asyncDispose]: () => server.stop(true),
  });
}

export const busy = (status: number, retryAfter?: number) =>
  page("<h1>Later, please</h1>", { status, headers: retryAfter ? { "retry-after": String(retryAfter) } : {} });
export { page };
