import { fileURLToPath } from "node:url";

import { withSafeNames } from "../../page/dom/safe-names.ts";

export interface PageScripts {
  /** Runs in an isolated world of every document. */
  page: string;
  /** Runs in the page's own world, right after it. */
  hook: string;
  /** Runs there too, in a relayed browser. */
  keptFiles: string;
}

async function bundle(entry: string): Promise<string> {
  const path = fileURLToPath(new URL(`../../page/${entry}`, import.meta.url));
  const { outputs } = await Bun.build({ entrypoints: [path], format: "iife", target: "browser", minify: true });
  return (await outputs[0]?.text()) ?? "";
}

export async function bundlePageScripts(): Promise<PageScripts> {
  return {
    page: withSafeNames(await bundle("entry.ts")),
    hook: await bundle("hook/entry.ts"),
    keptFiles: await bundle("hook/kept-files.ts"),
  };
}
