import { afterAll, beforeAll, expect, test } from "bun:test";
import { mkdirSync, mkdtempDisposableSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import manifest from "../../package.json";
import { exec, ROOT, start } from "../support/cli.ts";

const project = mkdtempDisposableSync(join(tmpdir(), "legwork-package-"));
const cwd = project.path;
const installed = join(cwd, "node_modules/legwork");
const command = [process.execPath, "--no-install", join(installed, manifest.bin.legwork)];
afterAll(() => project.remove());

/** Unpacks the tarball beside its declared dependencies alone, as an install would, but with no network. */
beforeAll(async () => {
  const tarball = join(cwd, "legwork.tgz");
  // `prepack` is left out, since it builds the extension, which is slow.
  for (const args of [
    ["run", "prepare"],
    ["pm", "pack", "--ignore-scripts", "--filename", tarball],
  ]) {
    expect(await exec([process.execPath, ...args], { cwd: ROOT })).toMatchObject({ code: 0 });
  }
  mkdirSync(installed, { recursive: true });
  await exec(["tar", "-xzf", tarball, "--strip-components=1"], { cwd: installed });
  for (const name of Object.keys(manifest.dependencies)) {
    mkdirSync(dirname(join(cwd, "node_modules", name)), { recursive: true });
    symlinkSync(join(ROOT, "node_modules", name), join(cwd, "node_modules", name));
  }
});

test("the packed `legwork demo` shows what the site received", async () => {
  const { stdout, stderr, code } = await exec([...command, "demo"], { cwd });
  expect(code, stderr).toBe(0);
  expect(stdout).toMatch(/medicalId +00070411/);
  expect(stdout).toMatch(/bloodType +O-/);
}, 120_000);

test("the packed `legwork serve` migrates, shows its key, serves the console and ends on SIGTERM", async () => {
  await using server = start([...command, "serve"], { cwd, env: { PORT: "0", POOL_MIN: "0" } });
  async function firstMatch(stream: ReadableStream<Uint8Array>, pattern: RegExp): Promise<string> {
    let text = "";
    for await (const chunk of stream.values({ preventCancel: true })) {
      text += Buffer.from(chunk);
      const found = pattern.exec(text)?.[1];
      if (found) return found;
    }
    throw new Error(`The server ended with: ${text}`);
  }
  const origin = await firstMatch(server.stderr, /(http:\/\/127\.0\.0\.1:\d+)\D/);
  const key = await firstMatch(server.stdout, /LEGWORK_API_KEY=(\S+)\n/);
  expect((await fetch(`${origin}/api/v1/runs`, { headers: { authorization: `Bearer ${key}` } })).status).toBe(200);
  expect(await (await fetch(`${origin}/console/app.js`)).text()).toContain("What needs doing?");
  server.kill("SIGTERM");
  expect(await server.exited).toBe(0);
});

test("the packed client has types that check, and holds no server code", async () => {
  const program = `import { Legwork } from "legwork";
    import { z } from "zod";
    const { result } = await new Legwork({ apiKey: "" }).run({ task: "", schema: z.object({ total: z.number() }) });
    export const total: number = result.total;
    // @ts-expect-error The schema has no such field.
    result.sum;`;
  writeFileSync(join(cwd, "use.mts"), program);
  const flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "--target", "esnext"];
  const tsc = [process.execPath, join(ROOT, "node_modules/.bin/tsc"), ...flags, "use.mts"];
  expect(await exec(tsc, { cwd })).toMatchObject({ code: 0, stdout: "" });

  const { metafile } = await Bun.build({ entrypoints: [join(ROOT, "src/client/index.ts")], metafile: true });
  expect(
    Object.keys(metafile!.inputs).filter((path) => !/src\/(client\/|contract\/paths)|eventsource-parser/.test(path)),
  ).toEqual([]);
});
