import { afterAll, describe, expect, test } from "bun:test";
import { chmodSync, mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createBubblewrap } from "../../src/workspace/bubblewrap.ts";
import { readText, withText } from "../../src/workspace/files.ts";
import { createJustBash } from "../../src/workspace/just-bash.ts";
import { LIMITS } from "../../src/workspace/limits.ts";
import type { Sandbox } from "../../src/workspace/sandbox.ts";
import { scriptOf } from "../../src/workspace/script.ts";
import { sizeOf } from "../../src/workspace/tree.ts";
import { programs } from "../support/programs.ts";

const outside = mkdtempDisposableSync(join(tmpdir(), "legwork-canary-"));
const canary = join(outside.path, "canary.txt");
writeFileSync(canary, "yellow-bird");
// Anyone may read it, so only the sandbox stands in the way.
chmodSync(outside.path, 0o755);
let visits = 0;
const listener = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response(`visit ${++visits}`) });
afterAll(async () => {
  outside.remove();
  await listener.stop(true);
});

const justBash = createJustBash();
const bubblewrap = createBubblewrap(programs.bubblewrap ?? "bwrap", []);
const canWrap = await bubblewrap.run(new Map(), { script: "true" }).then(
  () => true,
  () => false,
);
const runIn =
  (sandbox: Sandbox) =>
  (script: string, more = {}, tree = new Map()): Promise<any> =>
    sandbox.run(tree, { script, ...more });

describe.each(canWrap ? [bubblewrap, justBash] : [justBash])("$name", (sandbox) => {
  const run = runIn(sandbox);

  test("files, folders and UTF-8 go in and come out, with the exit code and both streams", async () => {
    const tree = withText(new Map(), "发票/一.csv", "é,2\n😀,3\n");
    const sum = `awk -F, '{s+=$2} END {print s}' 发票/一.csv > 合计.txt`;
    const ran = await run(`${sum}; mkdir empty; cat 发票/*; echo ö >&2; exit 3`, {}, tree);
    expect(ran).toMatchObject({ output: "é,2\n😀,3\nö\n", exitCode: 3 });
    expect([...ran.tree.keys()].sort()).toEqual(["empty", "发票", "发票/一.csv", "合计.txt"]);
    expect(await readText(ran.tree, "合计.txt")).toBe("5\n");
  });

  test("a file outside cannot be read or written, by path or by link, and the environment is bare", async () => {
    const ran = await run(`cat ${canary} ..${canary}; ln -s ${canary} link; cat link; (echo x > ${canary}); env`);
    expect(ran.output).toContain("No such file");
    expect(ran.output).not.toContain("yellow-bird");
    expect(ran.output).toContain("HOME=/workspace");
    expect(ran.output).not.toContain("NODE_ENV");
    expect(await Bun.file(canary).text()).toBe("yellow-bird");
    await expect(readText(ran.tree, "link")).rejects.toMatchObject({ code: "forbidden" });
  });

  test("a loopback server cannot be reached", async () => {
    const script = `curl -s ${listener.url}; printf 'GET / HTTP/1.0\\r\\nHost: a\\r\\n\\r\\n' > /dev/tcp/127.0.0.1/${listener.port}; echo tried`;
    const before = visits;
    expect((await run(script)).output).toContain("tried");
    expect(await (await fetch(listener.url)).text()).toBe(`visit ${before + 1}`);
  });

  test("an endless loop ends at the time limit, and a stop ends it at once", async () => {
    const endless = "while true; do sleep 0.05; done";
    expect(await run(endless, { timeoutMs: 700 })).toEqual({ output: "", exceeded: "its time limit of 0.7 s" });
    await expect(run(endless, { signal: AbortSignal.timeout(100) })).rejects.toThrow("timed out");
  });

  test("a flood of output ends at its limit", async () => {
    const ran = await run(`line=$(printf '%05000d' 0); for i in $(seq 500); do echo $line; done`);
    expect(ran.exceeded).toBe("its limit of 1 MB of output");
    expect(ran.output).toHaveLength(LIMITS.outputBytes);
  });

  test("a var is text, however it is quoted", async () => {
    const value = `a'b" $(touch x) \`touch y\`;\n* é`;
    const { script, env } = scriptOf(
      `printf '%s|' {{v}} "<{{v}}>" '<{{v}}>' {{other}}`,
      (name) => ({ v: value })[name],
    );
    const ran = await run(script, { env });
    expect(ran.output).toBe(`${value}|<${value}>|<${value}>|{{other}}|`);
    expect(ran.tree.size).toBe(0);
  });
});

test("just-bash ends a loop that never yields", async () => {
  const ran = await runIn(justBash)("while true; do :; done", { timeoutMs: 2500 });
  // A fast machine reaches the interpreter's own count of commands first.
  expect(ran.exceeded ?? ran.output).toMatch(/time limit|too many/);
});

describe.skipIf(!canWrap)("real processes in bubblewrap", () => {
  const run = runIn(bubblewrap);

  test("a busy loop and an endless flood end", async () => {
    expect((await run("while :; do :; done", { timeoutMs: 300 })).exceeded).toContain("time limit");
    expect((await run("yes")).exceeded).toContain("output");
  });

  test("it sees only its own processes, and none outlives it", async () => {
    const ran = await run("sleep 600 & ls /proc | grep -c '^[0-9]'");
    expect(Number(ran.output)).toBeWithin(2, 7);
    expect(ran.exitCode).toBe(0);
  });

  test("processes are limited", async () => {
    const ran = await run("for i in $(seq 100); do sleep 600 & done; echo all started", { timeoutMs: 3000 });
    expect(ran.output).toContain("Resource temporarily unavailable");
    expect(ran.output).not.toContain("all started");
  });

  test("memory is limited for one process, and for all together", async () => {
    expect((await run("dd if=/dev/zero of=/dev/null bs=1500M count=1")).output).toContain("memory exhausted");
    const ran = await run("for i in 1 2 3; do dd if=/dev/zero bs=400M count=1 | sleep 600 & done; wait");
    expect(ran.exceeded).toContain("memory");
  });

  test("the disk is limited, also against sparse files, and nothing else can be written", async () => {
    const full = await run(
      "head -c 100M /dev/zero > a; head -c 100M /dev/zero > b; rm a; touch /x /dev/shm/x /usr/bin/x",
    );
    expect(full.output).toContain("No space left");
    expect(full.output.match(/Read-only/g)).toHaveLength(3);
    expect(sizeOf(full.tree)).toBeLessThan(LIMITS.diskBytes / 4);
    expect((await run("truncate -s 100M a b")).exceeded).toContain("disk");
  });

  test("a private folder among the system's is hidden", async () => {
    const hiding = runIn(createBubblewrap(programs.bubblewrap!, ["/usr/share/doc"]));
    expect((await run("ls /usr/share/doc")).output).not.toBe("");
    expect((await hiding("ls /usr/share/doc")).output).toBe("");
  });
});
