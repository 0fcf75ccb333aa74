import { invalid, LegworkError } from "../base/errors.ts";
import { newId } from "../base/ids.ts";
import type { Job, JobFields, JobPreview } from "../contract/jobs.ts";
import type { Vars } from "../contract/runs.ts";
import type { Admission } from "../runs/admission.ts";
import type { Context } from "../runs/context.ts";
import { EventWriter } from "../runs/events/event-writer.ts";
import { redactorFor, secretsIn } from "../runs/secrets.ts";
import type { Sessions } from "../runs/sessions/sessions.ts";
import { settingsOf } from "../runs/settings.ts";
import type { SaveAnswer } from "../runs/tenants/idempotency.ts";
import type { Principal } from "../runs/tenants/principal.ts";
import type { Quotas } from "../runs/tenants/quotas.ts";
import type { JobDispatcher } from "./dispatcher.ts";
import { fitItems, type Needs, needsOf } from "./items/fit.ts";
import { badItems, type SourceItem } from "./items/source.ts";
import { itemsOf, type JobOrder, needsFor, type OrderedItems } from "./order.ts";
import { planOf } from "./plan.ts";
import { previewOf } from "./preview.ts";
import { allowanceOf, describeJob, newJobRow } from "./record.ts";
import type { JobStates } from "./states.ts";

const MOST_OPEN_JOBS = 100;

export interface JobIntake {
  /** Throws for whatever is wrong with the job or any of its items, and stores nothing. */
  check(principal: Principal, order: JobOrder): Promise<OrderedItems & { fields: JobFields; ignored: string[] }>;
  preview(principal: Principal, order: JobOrder, rowCount: number): Promise<JobPreview>;
  /** Returns a function that checks a retry's corrections to an item's vars, and merges them. */
  correctionCheck(principal: Principal, fields: JobFields): Promise<(place: string, vars: Vars, mended: Vars) => Vars>;
  /** Resolves once the job is stored, along with what `alongside` gives. */
  submit(
    principal: Principal,
    order: JobOrder,
    options?: { scheduleId?: string; alongside?: SaveAnswer<Job> },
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

  function checkItems(read: OrderedItems, needs: Needs, fields: JobFields): SourceItem[] {
    const [ofItems] = needsOf(fields, fields.signIn).required;
    if (ofItems)
      throw invalid("signIn", `It is done once for all items, so {{${ofItems}}} must be in vars or secrets.`);
    if (read.items.length === 0 && read.skipped > 0)
      throw badItems(`${read.notes[0]} None is left. To send them a second time, ask for that with resend.`);
    const items = fitItems(read.items, needs, fields);
    admission.checkWork(planOf(fields).requestFor(items[0]?.vars ?? {}));
    return items;
  }

  const check: JobIntake["check"] = async (principal, { items: given, fileName: _, ...order }) => {
    const fields = await admission.admit(principal, order);
    const needs = await needsFor(admission, principal, fields);
    const read = await itemsOf(principal, given, needs, fields);
    const items = checkItems(read, needs, fields);
    // Of a task in plain language, only its first run can tell which columns it needs.
    const columns = planOf(fields).isLiteral ? [...new Set(items.flatMap(({ vars }) => Object.keys(vars)))] : [];
    return { ...read, fields, items, ignored: columns.filter((name) => !needs.names.includes(name)).slice(0, 1000) };
  };

  return {
    check,
    machineFor,
    preview: (principal, order, rowCount) => previewOf({ admission, checkItems }, principal, order, rowCount),
    async correctionCheck(principal, fields) {
      const needs = await needsFor(admission, principal, fields);
      // Stored items have their vars' names already.
      const { columns: _, ...named } = fields;
      return (place, vars, mended) => {
        const unknownVar = Object.keys(mended).find(
          (name) => !Object.hasOwn(vars, name) && !needs.names.includes(name),
        );
        if (unknownVar)
          throw invalid(
            "items",
            `${place} has no var "${unknownVar}". It has ${Object.keys(vars).slice(0, 30).join(", ")}.`,
          );
        return fitItems([{ place, vars: { ...vars, ...mended } }], needs, named)[0]?.vars ?? vars;
      };
    },
    async submit(principal, order, { scheduleId, alongside } = {}) {
      const { fields, items, ignored, skipped, notes } = await check(principal, order);
      const { tenantId } = principal;
      const redactor = redactorFor(secretsIn(fields));
      const job = newJobRow({
        id: newId("job"),
        tenantId,
        sessionId: fields.sessionId ?? null,
        scheduleId: scheduleId ?? null,
        machine: await machineFor(principal, fields),
        request: store.vault.seal(fields),
        webhook: fields.webhook ?? null,
        task: fields.task === undefined ? null : redactor.text(fields.task),
        settings: settingsOf(fields, redactor),
        fileName: order.fileName ?? null,
        skipped,
        notes,
        total: items.length,
        ignored,
      });
      if (!fields.actions) await quotas.checkTokens(principal);
      if ((await states.jobs.countOpen(tenantId)) >= MOST_OPEN_JOBS) {
        throw new LegworkError("too_busy", `This key has ${MOST_OPEN_JOBS} jobs that have not ended. Try again later.`);
      }
      const made = describeJob(job);
      const writes = [states.jobs.add(job), states.items.addAll(job.id, items, allowanceOf(fields))];
      await new EventWriter(context, job.id, 0)
        .append("job.queued", made, [...writes, ...(alongside?.(made) ?? [])])
        .flush();
      await jobDispatcher.enqueue(job);
      return made;
    },
  };
}
