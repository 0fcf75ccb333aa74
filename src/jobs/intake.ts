import { invalid, LegworkError } from "../base/errors.ts";
import { newId } from "../base/ids.ts";
import type { Job, JobFields } from "../contract/jobs.ts";
import type { Vars } from "../contract/runs.ts";
import type { Admission } from "../runs/admission.ts";
import type { Context } from "../runs/context.ts";
import { Journal } from "../runs/events/journal.ts";
import { redactorFor, secretsIn } from "../runs/secrets.ts";
import type { Sessions } from "../runs/sessions/sessions.ts";
import type { Receipt } from "../runs/tenants/idempotency.ts";
import type { Principal } from "../runs/tenants/principal.ts";
import type { Quotas } from "../runs/tenants/quotas.ts";
import type { JobDispatcher } from "./dispatcher.ts";
import { fitItems, type Needs, needsOf } from "./items/fit.ts";
import { readItemFile } from "./items/read.ts";
import { planOf } from "./plan.ts";
import { allowanceOf, describeJob, newJobRow } from "./record.ts";
import type { JobStates } from "./states.ts";

const MOST_OPEN_JOBS = 100;

/** A job's fields, and its items as a list or as the bytes of a file. */
export type JobOrder = JobFields & { items: Vars[] | Uint8Array };

export interface JobIntake {
  /** Throws for whatever is wrong with the job or any of its items, and stores nothing. */
  check(principal: Principal, order: JobOrder): Promise<{ fields: JobFields; items: Vars[]; ignored: string[] }>;
  /** Gives the check of an item whose vars are mended, which returns all its vars. */
  mending(principal: Principal, fields: JobFields): Promise<(place: string, vars: Vars, mended: Vars) => Vars>;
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
  states: JobStates;
  jobDispatcher: JobDispatcher;
  oneShot: boolean;
}

export function createJobIntake(context: Context, parts: IntakeParts): JobIntake {
  const { store, machine } = context;
  const { admission, quotas, sessions, states, jobDispatcher } = parts;

  const machineFor: JobIntake["machineFor"] = async (principal, { sessionId, session, signIn }) => {
    if (sessionId !== undefined) (await sessions.find(principal, sessionId)).refuseIfRecording();
    return sessionId !== undefined || session?.profile || signIn || parts.oneShot ? machine : null;
  };

  async function needsFor(principal: Principal, fields: JobFields): Promise<Needs> {
    const ofRecipe = (await admission.varsNeeded(principal, fields)).map((name) => `{{${name}}}`);
    return needsOf(fields, [fields.task, fields.url, fields.actions, fields.confirm, ofRecipe]);
  }

  const check: JobIntake["check"] = async (principal, { items: given, ...order }) => {
    const fields = await admission.admit(principal, order);
    const [ofItems] = needsOf(fields, fields.signIn).required;
    if (ofItems)
      throw invalid("signIn", `It is done once for all items, so {{${ofItems}}} must be in vars or secrets.`);
    const needs = await needsFor(principal, fields);
    const source = Array.isArray(given)
      ? given.map((vars, index) => ({ place: `items[${index}]`, vars }))
      : readItemFile(given, needs.names);
    const items = fitItems(source, needs, fields);
    const plan = planOf(fields);
    admission.checkWork(plan.requestFor(items[0] ?? {}));
    // Of a task in plain language, only its first run can tell which columns it needs.
    const columns = plan.isLiteral ? [...new Set(items.flatMap(Object.keys))] : [];
    return { fields, items, ignored: columns.filter((name) => !needs.names.includes(name)).slice(0, 1000) };
  };

  return {
    check,
    machineFor,
    async mending(principal, fields) {
      const needs = await needsFor(principal, fields);
      return (place, vars, mended) => {
        const stranger = Object.keys(mended).find((name) => !Object.hasOwn(vars, name) && !needs.names.includes(name));
        if (stranger)
          throw invalid(
            "items",
            `${place} has no var "${stranger}". It has ${Object.keys(vars).slice(0, 30).join(", ")}.`,
          );
        return fitItems([{ place, vars: { ...vars, ...mended } }], needs, fields)[0] ?? vars;
      };
    },
    async submit(principal, order, { scheduleId, alongside } = {}) {
      const { fields, items, ignored } = await check(principal, order);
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
        ignored,
      });
      if (!fields.actions) await quotas.checkTokens(principal);
      if ((await states.jobs.countOpen(tenantId)) >= MOST_OPEN_JOBS) {
        throw new LegworkError("too_busy", `This key has ${MOST_OPEN_JOBS} jobs that have not ended. Try again later.`);
      }
      const made = describeJob(job);
      const writes = [states.jobs.add(job), states.items.addAll(job.id, items, allowanceOf(fields))];
      await new Journal(context, job.id, 0)
        .append("job.queued", made, [...writes, ...(alongside?.(made) ?? [])])
        .flush();
      await jobDispatcher.enqueue(job);
      return made;
    },
  };
}
