import { afterAll, beforeAll, beforeEach } from "bun:test";
import { agentUnderTest, html } from "../agent/harness.ts";
import type { Script } from "../support/scripted-model.ts";

export { click, done, fill, giveUp, html } from "../agent/harness.ts";
export { decide } from "../support/scripted-model.ts";

export const select = (name: string, option: string) => ({ type: "select", target: { name }, option });
export const check = (name: string, near?: string) => ({ type: "check", target: { name, near }, checked: true });
export const input = (label: string, name: string, more = "") =>
  `<p><label>${label} <input name="${name}" ${more}></label></p>`;
export const form = (fields: string, button = "<button>Submit</button>") =>
  `<h1>Sign-up</h1><form method="post" action="/send">${fields}${button}</form>`;
export const table = (...rows: (string | number)[][]) =>
  `<table>${rows.map((cells, at) => `<tr>${cells.map((cell) => (at ? `<td>${cell}</td>` : `<th>${cell}</th>`)).join("")}</tr>`).join("")}</table>`;

type Sent = Record<string, string>;
type Page = string | ((sent: Sent) => string | Response);

/** A server, a scripted model, and a site whose pages each test sets and changes. */
export function recipesUnderTest() {
  const agent = agentUnderTest();
  const site = { pages: {} as Record<string, Page>, received: [] as Sent[], url: "" };
  let server: Bun.Server<undefined>;
  let tests = 0;
  beforeAll(() => {
    server = Bun.serve({
      hostname: "127.0.0.1",
      port: 0,
      async fetch(request) {
        const { pathname, search } = new URL(request.url);
        const isPost = request.method === "POST";
        const sent = Object.fromEntries(new URLSearchParams(isPost ? await request.text() : search));
        if (isPost) site.received.push(sent);
        const page =
          site.pages[pathname] ??
          (isPost ? `<h1>Thank you</h1><p>Reference: R-${1000 + site.received.length}</p>` : undefined);
        const answer = typeof page === "function" ? page(sent) : page;
        return answer instanceof Response ? answer : html(answer ?? "Not found", answer ? 200 : 404);
      },
    });
  });
  // Another address gives each test its own recipes.
  beforeEach(() => void Object.assign(site, { pages: {}, received: [], url: `${server.url}?test=${++tests}` }));
  afterAll(() => server.stop(true));

  /** With no decisions, any call to the model fails the run. */
  const run = (body: Record<string, unknown>, ...script: object[] | [Script]) =>
    agent.run(
      { ...(!body.recipe && { url: site.url }), learn: true, ...body },
      script[0] && "decision" in script[0] ? script[0] : { decision: script },
    );
  return {
    ...agent,
    site,
    run,
    recipe: (id: string) => agent.server().get(`/recipes/${id}`),
    /** Runs with the model, and throws unless that succeeds and is saved. */
    async learn(body: Record<string, unknown>, ...script: object[]) {
      const learned = await run(body, ...script);
      if (!learned.recipeId || learned.error) throw new Error(`Not learned: ${JSON.stringify(learned)}`);
      return learned;
    },
    /** Throws unless the run succeeds with no model call. */
    async replay(body: Record<string, unknown>) {
      const replayed = await run(body);
      if (replayed.via === "recipe" && !replayed.error && agent.model.calls.length === 0) return replayed;
      const recipe = replayed.recipeId && (await agent.server().get(`/recipes/${replayed.recipeId}`));
      throw new Error(`Not replayed: ${replayed.recipeNote} ${JSON.stringify([replayed.error?.message, recipe])}`);
    },
  };
}
