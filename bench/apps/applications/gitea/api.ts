import { originAt } from "../application.ts";

export const ORIGIN = originAt(2);
export const USER = "ops";
export const PASSWORD = "Gitea-bench-1";
export const REPOSITORY = `${USER}/shop`;

const PAGE_SIZE = 50;

export async function request(method: string, path: string, body?: object): Promise<Response> {
  const response = await fetch(`${ORIGIN}/api/v1${path}`, {
    method,
    headers: { authorization: `Basic ${btoa(`${USER}:${PASSWORD}`)}`, "content-type": "application/json" },
    body: body && JSON.stringify(body),
  });
  if (!response.ok) throw new Error(`Gitea answered ${response.status} to ${method} ${path}: ${await response.text()}`);
  return response;
}

/** Every page of a list. */
export async function list<Item>(path: string, query: Record<string, string> = {}): Promise<Item[]> {
  const items: Item[] = [];
  for (let page = 1; ; page++) {
    const search = new URLSearchParams({ ...query, page: `${page}`, limit: `${PAGE_SIZE}` });
    const more: Item[] = await (await request("GET", `${path}?${search}`)).json();
    items.push(...more);
    if (more.length < PAGE_SIZE) return items;
  }
}

/** Gives the new issue's number. */
export async function createIssue(title: string, body: string): Promise<number> {
  const response = await request("POST", `/repos/${REPOSITORY}/issues`, { title, body });
  return (await response.json()).number;
}
