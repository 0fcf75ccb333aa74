// Asks one server every GET that reads stored data, and holds another to the same answers.
import { eventsOf } from "../../test/support/server.ts";
import type { Api } from "./fill.ts";
import { isObject, losses, report } from "./report.ts";
import type { OpenApi } from "./surface.ts";

/** By path, the status and body. */
export type Answers = Map<string, { status: number; body: unknown }>;

/** These show a browser or the machine, and nothing stored. */
const LIVE = /\/(live|snapshot|screenshot|health)$/;

/** Each answer has its own id and signs its links anew, and a session gives up its browser when its server stops. */
function lasting(answer: unknown): unknown {
  const text = JSON.stringify(answer)
    .replace(/(\/api\/v1\/[^"?]+)\?[^"]+/g, "$1")
    .replace(/"req_\w+"/g, '""')
    .replace(/("id":"ses_\w+","status":)"active"/g, '$1"idle"');
  return JSON.parse(text);
}

async function ask(api: Api, path: string): Promise<{ status: number; body: unknown }> {
  const response = await api.fetch("GET", path);
  const { status } = response;
  const type = response.headers.get("content-type") ?? "";
  if (type.includes("event-stream")) return { status, body: await Array.fromAsync(eventsOf(response)) };
  if (type.includes("application/json")) return { status, body: await response.json() };
  return { status, body: `${type} ${Bun.hash(await response.bytes())}` };
}

function entriesOf(body: unknown): Record<string, unknown>[] {
  const list = isObject(body) && (body.data ?? body.files);
  return Array.isArray(list) ? list : [];
}

/** Fills each `{…}` of a route with all that the list above it holds. */
async function pathsOf(api: Api, route: string): Promise<string[]> {
  const [, list, name, rest] = /^(.*)\/\{(\w+)\}(.*)$/.exec(route) ?? [];
  if (!list || !name) return [route];
  const paths: string[] = [];
  // A run lists its files itself.
  for (const parent of await pathsOf(api, list)) {
    const { body } = await ask(api, parent.replace(/(\/runs\/\w+)\/files$/, "$1"));
    paths.push(...entriesOf(body).map((entry) => `${parent}/${encodeURIComponent(String(entry[name]))}${rest}`));
  }
  return paths;
}

export async function collectAnswers(api: Api, { paths }: OpenApi): Promise<Answers> {
  const answers: Answers = new Map();
  const routes = Object.keys(paths).filter((route) => paths[route]?.get && !LIVE.test(route));
  for (const route of routes) {
    const filled = await pathsOf(api, route);
    if (filled.length === 0) throw new Error(`Nothing is stored for ${route}.`);
    for (const path of filled) answers.set(path, await ask(api, path));
  }
  for (const { body } of [...answers.values()]) {
    const links = JSON.stringify(body).match(/\/api\/v1\/[^"?]+\?[^"]+/g) ?? [];
    for (const link of links) answers.set(link, await ask(api, link));
  }
  for (const [path, { body }] of [...answers]) {
    if (!isObject(body) || !("nextCursor" in body) || entriesOf(body).length < 2) continue;
    const { nextCursor } = await api.get(`${path}?limit=1`);
    const rest = `${path}?cursor=${encodeURIComponent(nextCursor)}`;
    answers.set(rest, await ask(api, rest));
  }
  return answers;
}

export async function compareAnswers(what: string, before: Answers, api: Api): Promise<void> {
  const problems: string[] = [];
  for (const [path, answer] of before) {
    problems.push(...losses(lasting(answer), lasting(await ask(api, path)), `${path.slice(0, 110)} `));
  }
  report(`${what}: ${before.size} answers are the same`, problems);
}
