import { unlessAborted } from "../base/deadline.ts";
import type { Log } from "../base/log.ts";
import type { Settings } from "../base/settings.ts";
import { allVars, substitute } from "../base/templates.ts";
import type { Driver } from "../browser/types.ts";
import type { Receipt } from "../contract/recipes.ts";
import type { RunRequest } from "../contract/runs.ts";
import type { Embedder, Metering, ModelAnswer, ModelRequest, Models } from "../models/types.ts";
import type { GuardedFetch } from "../net/fetch.ts";
import type { HttpLogin } from "../net/types.ts";
import type { RecipeLibrary } from "../recipes/library.ts";
import type { MemoryStore } from "../store/memories.ts";
import type { Sandbox } from "../workspace/sandbox.ts";
import { type Budget, createBudget } from "./budget.ts";
import type { DryRun } from "./dry-run.ts";
import type { Login, RunHost } from "./host.ts";
import { openMemory, type RunMemory } from "./memory.ts";
import { compileSchema, type SchemaCheck } from "./result-schema.ts";
import { loginsOf, openSecrets, type RunSecret } from "./secrets.ts";
import { readHints, type TaskHints } from "./task-hints.ts";
import { createTrace, type PageSeen, type Trace, type TraceStep } from "./trace.ts";

/** What a site has answered to a literal task so far. */
export interface KnownAnswers {
  receipts: Receipt[];
  /** The doubts that a verdict has settled. */
  excused: string[];
}

export interface AgentServices {
  models: Models;
  fetch: GuardedFetch;
  log: Log;
  settings: Pick<Settings, "SERPAPI_KEY" | "SERPAPI_URL" | "SEARXNG_URL">;
  memories: MemoryStore;
  recipes: RecipeLibrary;
  /** A literal task has no recipe to keep receipts in, so they are held here for the tasks that ran last. */
  answers: Map<string, KnownAnswers>;
  embedder?: Embedder;
  /** Only with WORKSPACE=on. */
  sandbox?: Sandbox;
}

/** All that one run knows. `fan_out` copies it with another driver and trace. */
export interface RunContext {
  request: RunRequest;
  host: RunHost;
  services: AgentServices;
  hints: TaskHints;
  vars: Map<string, string>;
  /** The names of those vars that a recipe has read off a page, or that hold a loop's item. */
  carried: Set<string>;
  secrets: Map<string, RunSecret>;
  /** The secrets that answer HTTP challenges. No step names them, so a recipe need not list them. */
  logins: HttpLogin[];
  misfit: SchemaCheck;
  budget: Budget;
  driver: Driver;
  trace: Trace;
  memory: RunMemory;
  /** Narrows the session's own list. */
  allowedDomains?: string[];
  /** The steps for which `committed` was stored, and of which it is not yet known whether they sent anything. */
  unsettledSteps: Set<TraceStep>;
  /** These are not the run's own tabs, so what they send is not in its record of writes. */
  isSideTab?: boolean;
  login: Login;
  /** This is the request's `signIn`, not its task. */
  isSigningIn?: boolean;
  dryRun?: DryRun;
}

export function openRun(request: RunRequest, host: RunHost, services: AgentServices): RunContext {
  const trace = createTrace();
  return {
    secrets: openSecrets(request.secrets, host.redactor),
    logins: loginsOf(request.secrets),
    request,
    host,
    services,
    hints: readHints(request.task),
    vars: allVars(request.vars, host.setup.timezone),
    misfit: compileSchema(host.tenantId, request.schema),
    budget: createBudget(request.limits),
    driver: host.driver,
    trace,
    carried: new Set(),
    unsettledSteps: new Set(),
    login: host.login ?? {},
    dryRun: request.dryRun ? {} : undefined,
    memory: openMemory(services, host, trace),
  };
}

/** Fills in vars, and leaves secrets named. */
export function withVars(run: RunContext, text: string): string {
  return substitute(text, (name) => run.vars.get(name));
}

/** The request's own vars and those that were read, without the built-in ones. */
export const ownVars = ({ request, vars, carried }: RunContext): Map<string, string> =>
  new Map([...vars].filter(([name]) => Object.hasOwn(request.vars ?? {}, name) || carried.has(name)));

export const hasModel = ({ services }: RunContext): boolean => services.models.providers.length > 0;

export const canAskModel = (run: RunContext): boolean => hasModel(run) && run.request.limits?.modelCalls !== 0;

export function canSee({ services }: RunContext): boolean {
  return services.models.providers.some(({ vision }) => vision);
}

/** Looks at the page, and records it in the trace if it has changed since the last look after this step. */
export async function observe({ driver, host, trace }: RunContext, withLists = false): Promise<PageSeen> {
  const facts = await unlessAborted(driver.inspect(withLists), host.signal);
  const last = trace.pages.at(-1);
  // Sharing an unchanged text keeps a long run on one large page small.
  const isAsBefore = last?.text === facts.text && last.url === facts.url;
  const lists = facts.lists ?? (isAsBefore ? last.lists : undefined);
  const page = { ...facts, lists, text: last?.text === facts.text ? last.text : facts.text, at: trace.steps.length };
  if (!Bun.deepEquals(page, last)) trace.pages.push(page);
  return page;
}

/** What every model call of a run is made with, so that it can be stopped and is counted. */
export function metered({ host, budget }: RunContext): Metering {
  return {
    signal: host.signal,
    beforeCall: budget.takeModelCall,
    onCall(call): void {
      budget.count(call);
      host.recordCall(call);
    },
  };
}

/** The one way to a model: within the run's limits, and with secrets taken out of the prompt. */
export async function askModel<Reply>(
  run: RunContext,
  request: Omit<ModelRequest<Reply>, keyof Metering>,
): Promise<ModelAnswer<Reply>> {
  const answer = run.services.models.ask({
    ...request,
    ...metered(run),
    prompt(room) {
      const { system, user } = request.prompt(room);
      return { system, user: run.host.redactor.text(user) };
    },
  });
  const answered = await unlessAborted(answer, run.host.signal);
  run.budget.checkTokens();
  return answered;
}
