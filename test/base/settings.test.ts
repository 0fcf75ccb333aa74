import { expect, test } from "bun:test";
import { createLog } from "../../src/base/log.ts";
import { readSettings } from "../../src/base/settings.ts";

test("defaults apply, and an empty value counts as unset", () => {
  expect(readSettings({ PORT: "", GROQ_API_KEY: " " }, {})).toMatchObject({
    PORT: 3000,
    HOST: "127.0.0.1",
    WORKSPACE: false,
    CHROME_SANDBOX: true,
    GROQ_API_KEY: undefined,
    ALLOW_PRIVATE_HOSTS: [],
  });
});

test("Gemini's key is read under its other names", () => {
  expect(readSettings({ GOOGLE_GENERATIVE_AI_API_KEY: "b" }, {}).GEMINI_API_KEY).toBe("b");
  expect(readSettings({ GEMINI_API_KEY: "a", GOOGLE_API_KEY: "b" }, {}).GEMINI_API_KEY).toBe("a");
});

test.each([
  [{ PORT: "eighty" }, "PORT"],
  [{ POOL_MAX: "0" }, "POOL_MAX"],
  [{ POOL_MIN: "3", POOL_MAX: "2" }, "POOL_MIN"],
  [{ WORKSPACE: "maybe" }, "WORKSPACE"],
  [{ EMBEDDINGS: "cohere" }, "EMBEDDINGS"],
  [{ ALLOW_PRIVATE_HOSTS: "http://localhost/" }, "ALLOW_PRIVATE_HOSTS"],
  [{ ALLOW_PRIVATE_HOSTS: "10.0.0.0/33" }, "ALLOW_PRIVATE_HOSTS"],
  [{ ALLOW_PRIVATE_HOSTS: "*" }, "ALLOW_PRIVATE_HOSTS"],
  [{ ALLOW_PRIVATE_HOSTS: "10.0.*" }, "ALLOW_PRIVATE_HOSTS"],
  [{ HTTPS_PROXY: "socks5://proxy.test:1080" }, "HTTPS_PROXY"],
  [{ MODEL_TEMPERATURE: "0,6" }, "MODEL_TEMPERATURE"],
  [{ OPENAI_BASE_URL: "http://localhost:8080/v1" }, "OPENAI_MODEL"],
  [{ SCHEDULE_INTERVAL_MS: "5000" }, "DEFAULT_TASK"],
  [{ BUCKET_NAME: "files" }, "AWS_ACCESS_KEY_ID"],
  [{ REDIS_URL: "redis://localhost", DATABASE_URL: "libsql://localhost" }, "LEGWORK_SECRET"],
])("%j is refused by name", (env, name) => {
  expect(() => readSettings(env, {})).toThrow(name);
});

test("every setting is in .env.example and the docs", async () => {
  const source = await Bun.file(`${import.meta.dir}/../../src/base/settings.ts`).text();
  const names = [...source.matchAll(/^ {2}([A-Z][A-Z_0-9]+):/gm)].map(([, name]) => name!);
  expect(names).toContain("POOL_MAX");
  for (const path of [".env.example", "docs/settings.md"]) {
    const text = await Bun.file(`${import.meta.dir}/../../${path}`).text();
    expect(names.filter((name) => !new RegExp(`\\b${name}\\b`).test(text))).toEqual([]);
  }
});

function logged(isTTY: boolean, write: (log: ReturnType<typeof createLog>) => void) {
  let text = "";
  const settings = readSettings({ GROQ_API_KEY: "gsk-very-secret", REDIS_URL: "redis://u:redis-password@host" }, {});
  write(createLog(settings, { isTTY, write: (line) => (text += line) }));
  return text;
}

test("a piped log is JSON, with no credential", () => {
  const text = logged(false, (log) =>
    log.error({ err: new Error("gsk-very-secret") }, `redis-password and lwk_${"x".repeat(43)}`),
  );
  expect(JSON.parse(text)).toMatchObject({
    level: "error",
    msg: "[hidden] and [hidden]",
    err: { message: "[hidden]" },
  });
});

test("a terminal gets one line, and none of a page's control codes", () => {
  const text = logged(true, (log) => log.info({ runId: "run_abcdef" }, "Step 1:\n\u001b[2Jclick"));
  expect(text).toEndWith("Step 1: [2Jclick\n");
});
