import { expect, test } from "bun:test";
import { dirname, join, relative } from "node:path";

/** What each folder of `src/` may import, beside itself. */
const ALLOWED: Record<string, string> = {
  contract: "",
  text: "",
  demo: "",
  base: "contract text",
  client: "contract",
  page: "contract text",
  console: "contract client",
  net: "contract base",
  store: "contract base",
  models: "contract base",
  workspace: "contract base",
  browser: "contract text base page net",
  recipes: "contract text base browser store",
  agent: "contract text base net store models browser workspace recipes",
  runs: "contract text base net store models browser workspace recipes agent",
  jobs: "contract base store browser agent runs",
  recording: "contract text base store browser recipes agent runs jobs client",
  schedules: "contract base store runs jobs",
  services: "contract base net store models browser recipes agent runs jobs schedules recording",
  http: "contract base runs jobs services client",
  cli: "contract base runs client",
};

const SRC = join(import.meta.dir, "../src");
const folderOf = (path: string) => relative(SRC, path).split("/")[0];

test("imports run one way", async () => {
  const strays: string[] = [];
  for await (const file of new Bun.Glob("*/**/*.{ts,tsx}").scan({ cwd: SRC, absolute: true })) {
    const folder = folderOf(file);
    // ".." is the project's root, where package.json lies.
    const allowed = [folder, "..", ...ALLOWED[folder].split(" ")];
    for (const [, path] of (await Bun.file(file).text()).matchAll(/(?:from |import\()"(\.[^"]+)"/g)) {
      if (!allowed.includes(folderOf(join(dirname(file), path)))) strays.push(`${relative(SRC, file)}: ${path}`);
    }
  }
  expect(strays).toEqual([]);
});

test("the files of browser/tabs are in no import circle, not even of types", async () => {
  const imports = new Map<string, string[]>();
  for await (const file of new Bun.Glob("browser/**/*.ts").scan({ cwd: SRC, absolute: true })) {
    const paths = (await Bun.file(file).text()).matchAll(/from "(\.[^"]+)"/g);
    imports.set(
      file,
      Array.from(paths, ([, path]) => join(dirname(file), path)),
    );
  }
  function importsItself(file: string): boolean {
    const reached = new Set(imports.get(file));
    for (const other of reached) for (const next of imports.get(other) ?? []) reached.add(next);
    return reached.has(file);
  }
  const tabs = [...imports.keys()].filter((file) => dirname(file) === join(SRC, "browser/tabs"));
  expect(tabs.filter(importsItself)).toEqual([]);
});
