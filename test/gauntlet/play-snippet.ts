// Plays a case whose page is a few lines of HTML in the test itself.
import { expect } from "bun:test";
import { servePages } from "../support/browser.ts";
import { expectReport } from "./reports.ts";
import { type reusedTabs, usesRefs } from "./tabs.ts";

const HEAD = `<script>const $ = (s) => document.querySelector(s), $$ = (s) => [...document.querySelectorAll(s)],
  report = (value) => fetch("/report", { method: "POST", body: JSON.stringify(value) })</script>`;

export const named = (name: string, more = {}) => ({ name, ...more });
export const click = (name: string, more = {}, fields = {}) => ({
  type: "click",
  target: named(name, more),
  ...fields,
});
export const fill = (name: string, value: string, more = {}) => ({ type: "fill", target: named(name, more), value });
export const select = (name: string, option: string | string[]) => ({ type: "select", target: named(name), option });
export const check = (name: string, checked = true, more = {}) => ({
  type: "check",
  target: named(name, more),
  checked,
});

export const tells = (what: unknown) => `onclick="report('${what}')"`;
/** Among the actions: a snapshot, which gives out refs. */
export const LOOK = {};

/** `more` are the frames' pages. `report` is what the page says happened, `after` what it then shows,
 * and `says` is in the last result. */
export async function playSnippet(
  openTabs: ReturnType<typeof reusedTabs>,
  { html, more = {}, actions = [], report, error, says, after = [], lacks = [], file }: any,
) {
  const reports: unknown[] = [];
  using site = servePages({
    "/": HEAD + html,
    ...Object.fromEntries(Object.entries(more).map(([name, page]) => [`/${name}.html`, HEAD + page])),
    "/report": async (request) => Response.json(reports.push(await request.json())),
    "/slow": (request) => Bun.sleep(Number(new URL(request.url).searchParams.get("ms"))).then(() => new Response()),
  });
  await using page = await openTabs({ fresh: usesRefs(actions) });
  const all = [site.goto(), ...actions];
  for (const action of all.slice(0, -1)) await (action === LOOK ? page.see() : page.must(action));
  const { result }: any = await page.act(all.at(-1));
  expect(result.error?.code, result.error?.message).toBe(error);
  if (says) expect(result.error?.message ?? result.text).toContain(says);
  expect(result.file?.name).toBe(file);
  await expectReport(reports, report);
  for (const text of after) expect(await page.see()).toContain(text);
  for (const text of lacks) expect(await page.see()).not.toContain(text);
}
