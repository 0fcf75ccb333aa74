import { z } from "zod";
import { LegworkError } from "../../base/errors.ts";
import type { FileInfo } from "../../contract/actions.ts";
import type { StepAction } from "../../contract/runs.ts";
import { patched, readText, withText } from "../../workspace/files.ts";
import { LIMITS } from "../../workspace/limits.ts";
import type { Sandbox } from "../../workspace/sandbox.ts";
import { scriptOf } from "../../workspace/script.ts";
import { loadWorkspace, type Workspace } from "../../workspace/storage.ts";
import { type RunContext, withVars } from "../context.ts";
import { approve } from "../steps/approval.ts";
import { secretsIn } from "../steps/expand.ts";
import { defineTool, type Performed, StepFailure } from "./tool.ts";

const MAX_ANSWER_LENGTH = 20_000;
const MAX_FAILURE_LENGTH = 400;

export const sandboxOf = ({ request, services }: RunContext): Sandbox | undefined =>
  request.workspace ? services.sandbox : undefined;

/** Keeps the start and the end, where a command says how it went. */
export function cutMiddle(text: string, length: number): string {
  if (text.length <= length) return text;
  const half = Math.floor(length / 2);
  return `${text.slice(0, half)}\n… ${text.length - 2 * half} characters left out …\n${text.slice(-half)}`.toWellFormed();
}

/** Guards and approves, then opens the workspace. What goes wrong in it fails the step, not the run. */
async function inWorkspace(
  run: RunContext,
  action: StepAction,
  work: (workspace: Workspace, sandbox: Sandbox) => Promise<Performed>,
): Promise<Performed> {
  const sandbox = sandboxOf(run);
  if (!sandbox) throw new StepFailure("forbidden", "This run has no workspace, so no terminal and no file tool.");
  const [secret] = secretsIn(run, action);
  if (secret) throw new StepFailure("blocked_secret", `{{${secret.name}}} cannot be used in the workspace.`);
  if (run.request.approve === "submits" && action.op !== "read") await approve(run, action);
  try {
    return await work(await loadWorkspace(run.host.files), sandbox);
  } catch (error) {
    throw error instanceof LegworkError ? new StepFailure(error.code, error.message) : error;
  }
}

/** Lets the verifier count text as read. A line that the command itself spells out proves nothing. */
function noteReading({ trace }: RunContext, text: string, command = ""): void {
  const lines = text.split("\n").filter((line) => !command.includes(line.trim()));
  trace.readings.push({ at: trace.steps.length + 1, url: "workspace", text: lines.join("\n") });
}

function failure(code: LegworkError["code"], reason: string, output: string, files: FileInfo[] = []): Performed {
  const message = `${reason} ${cutMiddle(output, MAX_FAILURE_LENGTH)}`.trim();
  return { result: { ok: false, error: { code, message, details: { reason, output } } }, files };
}

export const terminalTool = defineTool({
  type: "terminal",
  traits: { specialist: "workspace", answers: "other" },
  description: "Run a bash command in the workspace.",
  fields: { command: z.string().min(1), timeoutMs: z.int().min(1).max(LIMITS.longestTimeoutMs).optional() },
  aliases: { command: ["cmd", "script", "text"] },
  isOffered: (run) => sandboxOf(run) !== undefined,
  perform: ({ command, timeoutMs }, { run }) =>
    inWorkspace(run, { type: "terminal", command }, async ({ tree, leftOut, save }, sandbox) => {
      const { signal, redactor } = run.host;
      const ran = await sandbox.run(tree, { ...scriptOf(command, (name) => run.vars.get(name)), timeoutMs, signal });
      const said = redactor.text(ran.output).trimEnd();
      const missing = leftOut.length > 0 ? `\n(The workspace has no room for ${leftOut.join(", ")}.)` : "";
      const output = cutMiddle(said + missing, MAX_ANSWER_LENGTH);
      if ("exceeded" in ran)
        return failure(
          "limit_exceeded",
          `The command passed ${ran.exceeded} and was ended. No file was changed.`,
          output,
        );
      const files = await save(ran.tree);
      if (ran.exitCode !== 0) return failure("command_failed", `Exit code ${ran.exitCode}.`, output, files);
      noteReading(run, output, command);
      return { result: { ok: true, text: output || "(no output)" }, files };
    }),
});

function required(value: string | undefined, field: string): string {
  if (value === undefined) throw new StepFailure("invalid_request", `${field} is missing.`);
  return value;
}

export const fileTool = defineTool({
  type: "file",
  traits: { specialist: "workspace", answers: "other" },
  description: "Read a workspace text file, write its content, or patch it: find must match exactly once.",
  fields: {
    op: z.enum(["read", "write", "patch"]),
    path: z.string().min(1),
    content: z.string().optional(),
    find: z.string().optional(),
    replace: z.string().optional(),
  },
  aliases: { path: ["name", "file"], content: ["text"], find: ["old", "search"], replace: ["new"] },
  isOffered: (run) => sandboxOf(run) !== undefined,
  perform: (action, { run }) =>
    inWorkspace(run, { type: "file", ...action }, async ({ tree, save }) => {
      const given = (field: "path" | "content" | "find" | "replace"): string =>
        withVars(run, required(action[field], field));
      const path = given("path");
      if (action.op === "read") {
        const text = cutMiddle(run.host.redactor.text(await readText(tree, path)), MAX_ANSWER_LENGTH);
        noteReading(run, text);
        return { result: { ok: true, text: text || "(empty)" } };
      }
      const isWrite = action.op === "write";
      const text = isWrite ? given("content") : patched(await readText(tree, path), given("find"), given("replace"));
      const files = await save(withText(tree, path, text));
      const told = `${isWrite ? "Wrote" : "Patched"} ${path} (${Buffer.byteLength(text)} bytes).`;
      return { result: { ok: true, text: told, file: files[0] }, files };
    }),
});
