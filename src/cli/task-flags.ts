import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { z } from "zod";
import { messageOf } from "../base/errors.ts";
import { valuesOf } from "../base/templates.ts";
import type { Legwork } from "../client/index.ts";
import { type RunRequest, runRequestSchema } from "../contract/runs.ts";
import type { ConnectFlags } from "./connect.ts";
import { typedHosts } from "./typed-hosts.ts";

/** The flags that `run` and `job` share. */
export interface TaskFlags extends ConnectFlags {
  url?: string;
  var?: Record<string, string>;
  schema?: string;
  file?: string[];
  profile?: string;
  mode?: RunRequest["mode"];
  approve?: RunRequest["approve"];
  workspace?: boolean;
  confirmUrl?: string;
  confirmShows?: string[];
  confirmTask?: string;
  confirmOnce?: boolean;
  forbid?: RunRequest["forbid"];
  signInUrl?: string;
  signInTask?: string;
  signInRecipe?: string;
  dryRun?: boolean;
  with?: string;
  out?: string;
  downloads: string;
  json?: boolean;
}

export async function readFlagFile(flag: string, path: string): Promise<File> {
  try {
    return new File([await readFile(path)], basename(path));
  } catch (error) {
    throw new Error(`${flag} ${path} cannot be read: ${messageOf(error)}`);
  }
}

export async function readJson<Data>(flag: string, path: string, schema: z.ZodType<Data>): Promise<Data> {
  const text = await (await readFlagFile(flag, path)).text();
  try {
    return schema.parse(JSON.parse(text));
  } catch (error) {
    const cause = error instanceof z.ZodError ? `\n${z.prettifyError(error)}` : messageOf(error);
    throw new Error(`${flag} ${path} is not valid: ${cause}`);
  }
}

function confirmOf(flags: TaskFlags, base: RunRequest["confirm"]): RunRequest["confirm"] {
  const { confirmUrl: url = base?.url, confirmShows: shows = base?.shows } = flags;
  const { confirmTask: task = base?.task, confirmOnce: once = base?.once } = flags;
  if (url && shows) return { url, shows, task, once };
  if (url ?? shows ?? task ?? once)
    throw new Error("Reading a record back takes both --confirm-url and --confirm-shows.");
  return undefined;
}

function signInOf(flags: TaskFlags, base: RunRequest["signIn"]): RunRequest["signIn"] {
  const { signInUrl: url = base?.url, signInTask: task = base?.task, signInRecipe: recipe } = flags;
  if (recipe) return { recipe, url };
  if (url && task) return { url, task };
  if (flags.signInUrl ?? flags.signInTask) throw new Error("Signing in takes both --sign-in-url and --sign-in-task.");
  return base;
}

/** The request that the flags describe, but for its files. A flag wins over the same field of `--with`. */
export async function requestOf(task: string | undefined, flags: TaskFlags): Promise<RunRequest> {
  const base = flags.with ? await readJson("--with", flags.with, runRequestSchema) : {};
  return {
    ...base,
    task: task ?? base.task,
    url: flags.url ?? base.url,
    vars: { ...base.vars, ...flags.var },
    schema: flags.schema ? await readJson("--schema", flags.schema, z.record(z.string(), z.unknown())) : base.schema,
    session: flags.profile ? { ...base.session, profile: flags.profile } : base.session,
    mode: flags.mode ?? base.mode,
    approve: flags.approve ?? base.approve,
    workspace: flags.workspace ?? base.workspace,
    confirm: confirmOf(flags, base.confirm),
    forbid: flags.forbid ?? base.forbid,
    signIn: signInOf(flags, base.signIn),
    dryRun: flags.dryRun ?? base.dryRun,
  };
}

export function hostsIn(request: Omit<RunRequest, "secrets">): string[] {
  const { task = "", url = "", vars = {}, actions = [], confirm, signIn } = request;
  return typedHosts([task, url, confirm?.url ?? "", signIn?.url ?? "", ...valuesOf(vars), JSON.stringify(actions)]);
}

export async function withUploads(legwork: Legwork, request: RunRequest, paths: string[] = []): Promise<RunRequest> {
  if (paths.length === 0) return request;
  const files = [...(request.files ?? [])];
  for (const path of paths) files.push((await legwork.files.upload(await readFlagFile("--file", path))).id);
  return { ...request, files };
}
