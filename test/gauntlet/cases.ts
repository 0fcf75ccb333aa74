import { basename, join } from "node:path";

const PAGES = join(import.meta.dir, "pages");

/** Each case is `NAME.json` beside `NAME.html`, in a folder that is named for its topic. */
export const cases = [...new Bun.Glob("*/*.json").scanSync({ cwd: PAGES, absolute: true })]
  .sort()
  .map((path) => ({ path, name: basename(path, ".json") }));
