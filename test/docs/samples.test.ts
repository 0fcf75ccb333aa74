// Every fenced block of the README and docs/ is run or checked here. The words after its language say how:
//   sh, ts, python        run in page order, with LEGWORK_URL, LEGWORK_API_KEY and SITE set; must succeed
//   … fails               must print an error
//   sh manual             cannot run in a test (installing, deploying, live keys); its syntax is checked
//   json [Schema]         must parse, and fit that schema of the OpenAPI document
//   csv rows.csv          saved under that name for the samples after it
//   task                  each paragraph is a literal task
//   dotenv                names only settings that exist
//   ts excerpt src/x.ts   stands word for word in that file
//   text, mermaid         not code
import { afterAll, describe, expect, test } from "bun:test";
import { mkdtempDisposableSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import { parseInstructions } from "../../src/agent/instructions/parse.ts";
import { startDemoSite } from "../../src/demo/site.ts";
import { exec, ROOT } from "../support/cli.ts";
import { programs } from "../support/programs.ts";
import { startScriptedModel } from "../support/scripted-model.ts";
import { startServer } from "../support/server.ts";
import { type Fence, fencesOf, fileNameOf, isProgram, pages } from "./fences.ts";
import { script } from "./replies.ts";
import { runPage } from "./run-page.ts";

const FAILURE = /"error": ?\{|"status": ?"failed"|^Failed/m;

const site = startDemoSite();
const model = startScriptedModel(script);
const server = await startServer(model.env);
afterAll(async () => {
  for (const resource of [server, model, site]) await resource[Symbol.asyncDispose]();
});

const { components } = await (await fetch(`${server.origin}/openapi.json`)).json();
const ajv = new Ajv2020({ strict: false, validateFormats: false }).addSchema({ components }, "api");
const source = (path: string) => readFileSync(join(ROOT, path), "utf8");
const squeezed = (code: string) => code.replace(/\s+/g, " ").trim();

async function check(fence: Fence) {
  const { language, notes, code } = fence;
  if (notes[0] === "excerpt") return expect(squeezed(source(notes[1]!))).toContain(squeezed(code));
  if (language === "sh" && notes[0] === "manual") {
    return expect(await exec(["bash", "-n"], { cwd: ROOT, stdin: code })).toMatchObject({ code: 0, stderr: "" });
  }
  if (language === "json") {
    const schema = notes[0] && !fileNameOf(fence) ? { $ref: `api#/components/schemas/${notes[0]}` } : {};
    return expect(ajv.validate(schema, JSON.parse(code)) || ajv.errors).toBe(true);
  }
  if (language === "task")
    return expect(
      code
        .trim()
        .split(/\n\n+/)
        .filter((task) => !parseInstructions(task)),
    ).toEqual([]);
  if (language === "dotenv") {
    const settings = source("src/base/settings.ts");
    return expect(code.match(/^\w+(?==)/gm)!.filter((name) => !new RegExp(`\\b${name}\\b`).test(settings))).toEqual([]);
  }
  throw new Error(`Nothing checks a block marked "${[language, ...notes].join(" ")}".`);
}

describe.each(pages)("%s", (page) => {
  const fences = fencesOf(page);
  for (const fence of fences) {
    const isData = fence.language !== "json" && fileNameOf(fence);
    if (isProgram(fence) || isData || ["text", "mermaid"].includes(fence.language)) continue;
    test(`${fence.place} is sound`, () => check(fence));
  }
  if (!fences.some(isProgram)) return;

  const needsPython = fences.some(({ language }) => language === "python");
  test.skipIf(needsPython && !programs.python)(
    "its samples run",
    async () => {
      using scratch = mkdtempDisposableSync(join(tmpdir(), "legwork-docs-"));
      const env = { ...model.env, LEGWORK_URL: server.origin, LEGWORK_API_KEY: server.key, SITE: site.url };
      const { code, ran } = await runPage(fences, scratch.path, env);
      for (const { fence, output } of ran) {
        expect(FAILURE.test(output), `${fence.place} printed:\n${output}`).toBe(fence.notes.includes("fails"));
      }
      expect(code, `${ran.at(-1)?.fence.place} printed:\n${ran.at(-1)?.output}`).toBe(0);
    },
    180_000,
  );
});
