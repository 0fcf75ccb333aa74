import type { RunRequest } from "../../client/index.ts";

/** A task as it stands in the composer. */
export interface Draft {
  task: string;
  url: string;
  values: Record<string, string>;
  /** The names of the values that are sent as secrets. */
  secret: string[];
  approve: NonNullable<RunRequest["approve"]>;
}

export const EMPTY_DRAFT: Draft = { task: "", url: "", values: {}, secret: [], approve: "never" };

/** The `{{names}}` that need a value; `today` and the dotted ones are built in. */
export function placeholdersIn({ task, url }: Pick<Draft, "task" | "url">): string[] {
  const names = [...`${task} ${url}`.matchAll(/\{\{\s*([^{}.]+?)\s*\}\}/g)].map(([, name = ""]) => name);
  return [...new Set(names)].filter((name) => name !== "today");
}

/** People leave the scheme out, as in an address bar. */
export function startUrl(typed: string | undefined): string | undefined {
  const url = typed?.trim();
  return !url ? undefined : /^([a-z]+:\/\/|\{\{)/i.test(url) ? url : `https://${url}`;
}

export function requestOf(draft: Draft): RunRequest {
  const url = startUrl(draft.url);
  const request = { task: draft.task.trim(), url, approve: draft.approve, screenshots: "all" } as const;
  const vars: RunRequest["vars"] = {};
  const secrets: RunRequest["secrets"] = {};
  for (const name of placeholdersIn(draft)) {
    const value = draft.values[name] ?? "";
    if (!draft.secret.includes(name)) vars[name] = value;
    else if (url && URL.canParse(url)) secrets[name] = { value, domains: [new URL(url).hostname] };
    else throw new Error(`Give a start address: the secret ${name} is typed only on that site.`);
  }
  return { ...request, vars, secrets };
}
