// Prints the console's files as JSON, each name with its content in Base64. The server runs this on the first visit.
import { dirname, join } from "node:path";
import { compile } from "tailwindcss";

const here = (name: string): string => join(import.meta.dir, name);
const installed = (specifier: string): string => Bun.resolveSync(specifier, import.meta.dir);

async function buildScript(): Promise<string> {
  const { outputs } = await Bun.build({
    entrypoints: [here("main.tsx")],
    minify: true,
    jsx: { runtime: "automatic", development: false },
    define: { "process.env.NODE_ENV": '"production"' },
  });
  return new Blob(outputs).text();
}

/** Every word of the script is offered to Tailwind, which keeps those that name a class. */
async function buildStyles(script: string): Promise<string> {
  const tailwind = await compile(await Bun.file(here("theme.css")).text(), {
    async loadStylesheet(id) {
      const path = installed(`${id}/index.css`);
      return { path, base: dirname(path), content: await Bun.file(path).text() };
    },
  });
  return tailwind.build([...new Set(script.split(/[\s"'`{}]+/))]);
}

const script = await buildScript();
const files = {
  "app.js": Buffer.from(script),
  "app.css": Buffer.from(await buildStyles(script)),
  "logo.svg": await Bun.file(here("logo.svg")).bytes(),
  "inter.woff2": await Bun.file(installed("@fontsource-variable/inter/files/inter-latin-wght-normal.woff2")).bytes(),
};
const entries = Object.entries(files).map(([name, bytes]) => [name, bytes.toBase64()]);
await Bun.write(Bun.stdout, JSON.stringify(Object.fromEntries(entries)));
