export type Sent = Record<string, string>;
export type Page = string | ((sent: Sent) => string | Response);
export type Vars = Record<string, string>;

/** One way in which a site may change after a recipe was learned on it. */
export interface Change {
  name: string;
  /** By path. They replace the scenario's own. */
  pages: Record<string, Page>;
  /** The decisions of a model that is asked to go on. Without them it gives up. */
  mend?: (vars: Vars) => object[][];
  /** What the site should store, or the run return, where the change alters that. Null: nothing can be right. */
  right?: (vars: Vars) => unknown;
}

export interface Scenario {
  name: string;
  request: { task: string; schema?: object };
  pages: Record<string, Page>;
  /** The first is learned from, the second meets the change, and the third follows it. */
  items: [Vars, Vars, Vars];
  lesson: object[][];
  /** `stored`: the truth is what the site has taken. `result`: it is what the run returns. */
  judgedBy: "stored" | "result";
  right(vars: Vars): unknown;
  changes: Change[];
}

export const click = (name: string, more: object = {}): object => ({ type: "click", target: { name, ...more } });
export const fill = (name: string, value = ""): object => ({ type: "fill", target: { name }, value });
export const select = (name: string, option = ""): object => ({ type: "select", target: { name }, option });
export const check = (name: string, checked = true): object => ({ type: "check", target: { name }, checked });
export const done = (result: unknown, ...evidence: string[]): object => ({ type: "done", result, evidence });

export const respond = (body: string, status = 200): Response =>
  new Response(`<!doctype html>${body}`, { status, headers: { "content-type": "text/html; charset=utf-8" } });

export function table(head: string[], rows: string[][]): string {
  const row = (tag: string, cells: string[]): string =>
    `<tr>${cells.map((cell) => `<${tag}>${cell}</${tag}>`).join("")}</tr>`;
  return `<table><thead>${row("th", head)}</thead><tbody>${rows.map((cells) => row("td", cells)).join("")}</tbody></table>`;
}
