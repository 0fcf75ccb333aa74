import { LegworkError } from "../../base/errors.ts";
import { newId } from "../../base/ids.ts";
import type { Job, JobFields } from "../../contract/jobs.ts";
import type { Vars } from "../../contract/runs.ts";
import type { Admission } from "../admission.ts";
import type { Context } from "../context.ts";
import { Journal } from "../events/journal.ts";
import { redactorFor, secretsIn } from "../secrets.ts";
import type { Sessions } from "../sessions/sessions.ts";
import type { Receipt } from "../tenants/idempotency.ts";
import type { Principal } from "../tenants/principal.ts";
import type { Quotas } from "../tenants/quotas.ts";
import type { Crew } from "./crew.ts";
import { fitItems, needsOf } from "./items/fit.ts";
import { readItemFile } from "./items/read.ts";
import type { Ledger } from "./ledger.ts";
import { planOf } from "./plan.ts";
import { allowanceOf, describeJob, newJobRow } from "./record.ts";

const MOST_OPEN_JOBS = 100;

/** A job's fields, and its items as a list or as the bytes of a file. */
export type JobOrder = JobFields & { items: Vars[] | Uint8Array };

export interface JobIntake {
  /** Throws for whatever is wrong with the job or any of its items, and stores nothing. */
  check(principal: Principal, order: JobOrder): Promise<{ fields: JobFields; items: Vars[] }>;
  /** Resolves once the job is stored, along with what `alongside` gives. */
  submit(
    principal: Principal,
    order: JobOrder,
    options?: { scheduleId?: string; alongside?: Receipt<Job> },
  ): Promise<Job>;
  /** The machine that alone may run a job that this one takes in. Throws if the job's session is gone or elsewhere. */
  machineFor(principal: Principal, fields: JobFields): Promise<string | null>;
}

export interface IntakeParts {
  admission: Admission;
  quotas: Quotas;
  sessions: Sessions;
  ledger: Ledger;
  crew: Crew;
  oneShot: boolean;
}

export function createJobIntake(context: Context, parts: IntakeParts): JobIntake {
  const { store, machine } = context;
  const { admission, quotas, sessions, ledger, crew } = parts;

  const machineFor: JobIntake["machineFor"] = async (principal, { sessionId, session }) => {
    if (sessionId !== undefined) await sessions.find(principal, sessionId);
    return sessionId !== undefined || session?.profile || parts.oneShot ? machine : null;
  };

  const check: JobIntake["check"] = async (principal, { items: given, ...order }) => {
    const fields = await admission.admit(principal, order);
    const ofRecipe = (await admission.varsNeeded(principal, fields)).map((name) => `{{${name}}}`);
    const needs = needsOf(fields, [fields.task, fields.url, fields.actions, fields.confirm, ofRecipe]);
    const source = Array.isArray(given)
      ? given.map((vars, index) => ({ place: `items[${index}]`, vars }))
      : readItemFile(given, needs.names);
    const items = fitItems(source, needs, fields);
    admission.checkWork(planOf(fields).requestFor(items[0] ?? {}));
    return { fields, items };
  };

  return {
    check,
    machineFor,
    async submit(principal, order, { scheduleId, alongside } = {}) {
      const { fields, items } = await check(principal, order);
      const { tenantId } = principal;
      const job = newJobRow({
        id: newId("job"),
        tenantId,
        sessionId: fields.sessionId ?? null,
        scheduleId: scheduleId ?? null,
        machine: await machineFor(principal, fields),
        request: store.vault.seal(fields),
        webhook: fields.webhook ?? null,
        task: fields.task === undefined ? null : redactorFor(secretsIn(fields)).text(fields.task),
        total: items.length,
      });
      if (!fields.actions) await quotas.checkTokens(principal);
      if ((await ledger.jobs.countOpen(tenantId)) >= MOST_OPEN_JOBS) {
        throw new LegworkError("too_busy", `This key has ${MOST_OPEN_JOBS} jobs that have not ended. Try again later.`);
      }
      const made = describeJob(job);
      const writes = [ledger.jobs.add(job), ledger.items.addAll(job.id, items, allowanceOf(fields))];
      await new Journal(context, job.id, 0)
        .append("job.queued", made, [...writes, ...(alongside?.(made) ?? [])])
        .flush();
      await crew.lineUp(job);
      return made;
    },
  };
}
