import type { Agent } from "../../agent/host.ts";
import { unlessAborted } from "../../base/deadline.ts";
import { LegworkError } from "../../base/errors.ts";
import type { RunRequest } from "../../contract/runs.ts";
import type { RunRow } from "../../store/runs.ts";
import type { Context } from "../context.ts";
import { checkExpansion } from "../expansion.ts";
import { explain } from "../failures.ts";
import { Folder } from "../files/folder.ts";
import type { Quotas } from "../tenants/quotas.ts";
import { createRunHost, type HostParts } from "./run-host.ts";
import type { Ending } from "./run-writer.ts";

const DEFAULT_TIMEOUT_MS = 600_000;
/** How long after its time limit a run may still read its record back. */
const CONFIRM_MS = 60_000;

/** The reason with which a run's signal aborts when someone stops it. */
export class Stopped extends Error {}

export function endingFor(error: unknown, { log }: Context, { id, tenantId }: RunRow): Ending {
  return error instanceof Stopped
    ? { status: "stopped" }
    : { status: "failed", error: explain(error, log.child({ tenantId, runId: id })).toFailure() };
}

/** What the user asked for, as a turn of the conversation. */
export function promptOf({ task, recipe, actions = [], vars = {} }: RunRequest): string {
  const work = task ?? (recipe ? `Replay recipe ${recipe}` : `Do: ${actions.map((action) => action.type).join(", ")}`);
  return Object.keys(vars).length > 0 ? `${work}\nWith: ${JSON.stringify(vars)}` : work;
}

async function attachUploads({ store }: Context, ids: string[], folder: Folder): Promise<void> {
  for (const id of ids) {
    const upload = await store.uploads.get(id);
    if (!upload) throw new LegworkError("file_not_found", `The file ${id} has been deleted. Upload it again.`);
    await folder.put(upload.file);
  }
}

async function withinQuota(request: RunRequest, tenantId: string, quotas: Quotas): Promise<RunRequest> {
  const left = await quotas.tokensLeft({ tenantId });
  if (left === undefined) return request;
  const limits = left === 0 ? { modelCalls: 0 } : { tokens: Math.min(left, request.limits?.tokens ?? left) };
  return { ...request, limits: { ...request.limits, ...limits } };
}

/** Lets the agent work on a started run until it ends or is cut short, and says how it ended. Never throws. */
export async function work(
  context: Context,
  { agent, quotas }: { agent: Agent; quotas: Quotas },
  request: RunRequest,
  parts: Omit<HostParts, "folder" | "meter" | "deadline" | "timeIsUp">,
): Promise<Ending> {
  const { browser, controller, writer } = parts;
  const { redactor } = browser;
  const timeoutMs = request.limits?.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  const timeLimit = new AbortController();
  let timer = setTimeout(() => {
    const doing = writer.row.waiting ? " while it waited for an answer" : "";
    const message = `The run passed its time limit of ${timeoutMs} ms${doing}. Raise limits.timeoutMs to allow more.`;
    const error = new LegworkError("limit_exceeded", message, { limit: "timeoutMs" });
    if (writer.row.committed) timer = setTimeout(() => controller.abort(error), CONFIRM_MS);
    else controller.abort(error);
    timeLimit.abort(error);
  }, timeoutMs);

  const folder = browser.folder ?? new Folder(context, writer.row, redactor);
  using meter = context.limits.meterFor(writer.row.tenantId);
  using host = createRunHost(context, {
    ...parts,
    folder,
    meter,
    deadline: Date.now() + timeoutMs,
    timeIsUp: timeLimit.signal,
  });
  let ending: Ending;
  try {
    await context.limits.checkStorage(writer.row.tenantId);
    checkExpansion(request);
    await attachUploads(context, request.files ?? [], folder);
    const allowed = await withinQuota(request, writer.row.tenantId, quotas);
    const outcome = await unlessAborted(agent.run(allowed, host), controller.signal);
    ending = { ...outcome, status: outcome.error ? "failed" : "succeeded" };
  } catch (error) {
    ending = endingFor(error, context, writer.row);
  }
  clearTimeout(timer);
  controller.abort(new Stopped());

  const { status, verified = null, result = null, evidence = [], error = null } = ending;
  const finalUrl = browser.driver.url === "about:blank" ? null : browser.driver.url;
  const schemaTexts = new Set(JSON.stringify(request.schema ?? {}).match(/"(?:[^"\\]|\\.)*"/g));
  const isInSchema = (key: string): boolean => schemaTexts.has(JSON.stringify(key));
  const told = { ...redactor.deep({ evidence, finalUrl }), result: redactor.freeForm(result, isInSchema) };
  return { status, verified, ...told, error: error && { ...redactor.deep(error), code: error.code } };
}
