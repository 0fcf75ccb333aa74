import type { Agent } from "../agent/host.ts";
import { checkSchema } from "../agent/result-schema.ts";
import { invalid, LegworkError, messageOf } from "../base/errors.ts";
import type { RunRequest } from "../contract/runs.ts";
import type { SessionRequest, SessionSetup } from "../contract/sessions.ts";
import { identityOf } from "../net/certificates.ts";
import { portOf } from "../net/sockets.ts";
import type { AddressPolicy } from "../net/types.ts";
import type { RecipeLibrary } from "../recipes/library.ts";
import type { Context } from "./context.ts";
import { checkExpansion } from "./expansion.ts";
import type { Files } from "./files/files.ts";
import { type Forecast, forecast } from "./forecast.ts";
import { redactorFor, secretsIn } from "./secrets.ts";
import { checkSource, fitToSession } from "./sessions/sources.ts";
import type { Principal } from "./tenants/principal.ts";

/** Refuses, before anything is stored, what can be known to be wrong with a request. */
export interface Admission {
  /** Applies the defaults and a token's rules, and checks all but the vars. Returns the request to run. */
  admit<Request extends RunRequest>(principal: Principal, request: Request): Promise<Request>;
  /** Checks what depends on the vars: that none is missing, and that the addresses are valid. */
  checkWork(request: RunRequest, needed?: string[]): void;
  /** The vars that the request's recipe uses, which its task need not mention. */
  varsNeeded(principal: Principal, request: RunRequest): Promise<string[]>;
  forecast(principal: Principal, request: RunRequest): Promise<Forecast>;
  checkSetup(principal: Principal, setup: SessionRequest): Promise<void>;
}

function checkTokenRules({ pairingId }: Principal, request: RunRequest): void {
  const { session, webhook, recipe, signIn } = request;
  const barred = { session, webhook, ...(!pairingId && { recipe, "signIn.recipe": signIn?.recipe }) };
  const [field] = Object.entries(barred).find(([, value]) => value !== undefined) ?? [];
  if (field) throw new LegworkError("forbidden", `A session token cannot set ${field}. Use an API key.`, { field });
}

function checkChoices(request: RunRequest): void {
  const [first, second] = (["task", "recipe", "actions"] as const).filter((name) => request[name] !== undefined);
  if (!first) throw invalid("task", "Say what to do, with task, recipe or actions.");
  if (second) throw invalid(second, `Give either ${first} or ${second}, not both.`);
  if (request.task?.trim() === "") throw invalid("task", "Say what to do; it is blank.");
  if (request.sessionId !== undefined && request.session) {
    throw invalid("session", "It sets up a browser for this run alone, so it cannot go with sessionId.");
  }
}

function checkCertificates(field: string, { clientCertificates = [] }: SessionSetup = {}): void {
  for (const [index, certificate] of clientCertificates.entries()) {
    try {
      identityOf(certificate);
    } catch (error) {
      const advice = "Check that the key is the certificate's, and the passphrase.";
      throw invalid(`${field}.${index}`, `It cannot be read (${messageOf(error)}). ${advice}`);
    }
  }
}

export function createAdmission(
  { settings, limits, store }: Context,
  { agent, policy, files, recipes }: { agent: Agent; policy: AddressPolicy; files: Files; recipes: RecipeLibrary },
): Admission {
  /** A name that does not resolve now may later; the policy is applied again at every connection. */
  async function checkAddress(field: string, address: string | undefined): Promise<void> {
    if (!address) return;
    const url = new URL(address);
    await policy.resolve(url.hostname, portOf(url)).catch((error: unknown) => {
      if (!(error instanceof LegworkError) || error.code !== "blocked_url") return;
      throw new LegworkError("blocked_url", `${field}: ${error.message}`, { field });
    });
  }

  async function checkUploads(principal: Principal, ids: string[]): Promise<void> {
    const names = new Set<string>();
    for (const id of new Set(ids)) {
      const { name } = await files.getUpload(principal, id);
      if (names.has(name)) throw invalid("files", `Two of them are named "${name}". Upload one under another name.`);
      names.add(name);
    }
  }

  async function setupOf({ tenantId }: Principal, { sessionId }: RunRequest): Promise<SessionRequest | undefined> {
    const row = sessionId === undefined ? undefined : await store.sessions.get(sessionId);
    return row?.tenantId === tenantId ? store.vault.open(row.setup) : undefined;
  }

  return {
    async admit(principal, given) {
      if (principal.sessionId) checkTokenRules(principal, given);
      const namesWork = (given.task ?? given.recipe ?? given.actions) !== undefined;
      const defaults = namesWork ? {} : { task: settings.DEFAULT_TASK, url: given.url ?? settings.DEFAULT_URL };
      const request = { ...given, ...defaults, sessionId: given.sessionId ?? principal.sessionId };
      checkChoices(request);
      if (request.workspace && !settings.WORKSPACE) {
        throw new LegworkError("forbidden", "The workspace is off. The operator can offer it with WORKSPACE=on.");
      }
      await limits.checkStorage(principal.tenantId);
      await checkUploads(principal, request.files ?? []);
      await checkAddress("webhook", request.webhook);
      await checkAddress("session.proxy", request.session?.proxy);
      checkCertificates("session.clientCertificates", request.session);
      if (request.signIn) await recipes.complete(principal.tenantId, { ...request.signIn, secrets: request.secrets });
      const complete = await recipes.complete(principal.tenantId, request);
      if (complete.schema) await checkSchema(principal.tenantId, complete.schema);
      return fitToSession(await setupOf(principal, request), complete);
    },
    varsNeeded: ({ tenantId }, request) => recipes.varsNeeded(tenantId, request),
    forecast: ({ tenantId }, request) => forecast(recipes, tenantId, request),
    checkWork(request, needed = []) {
      const missing = needed.find((name) => !Object.hasOwn(request.vars ?? {}, name));
      if (missing) throw invalid(`vars.${missing}`, "The recipe needs this var. Add it.");
      checkExpansion(request);
      try {
        agent.check(request);
      } catch (error) {
        if (!(error instanceof LegworkError)) throw error;
        throw new LegworkError(error.code, redactorFor(secretsIn(request)).text(error.message), error.details);
      }
    },
    async checkSetup(principal, setup) {
      checkSource(settings, principal, setup);
      checkCertificates("clientCertificates", setup);
      await checkAddress("proxy", setup.proxy);
    },
  };
}
