import { Slots } from "../base/slots.ts";
import type { JobFields } from "../contract/jobs.ts";
import type { Vars } from "../contract/runs.ts";
import type { Admission } from "../runs/admission.ts";
import type { Principal } from "../runs/tenants/principal.ts";
import { type Needs, needsOf } from "./items/fit.ts";
import { readItemFile } from "./items/read.ts";
import { withoutSent } from "./items/results.ts";
import type { Source } from "./items/source.ts";

/** A job's fields, and its items as a list or as the bytes of a file. */
export type JobOrder = JobFields & { items: Vars[] | Uint8Array; fileName?: string };

/** The items that an order would run, still under their own headers. */
export type OrderedItems = Source & { skipped: number };

export async function needsFor(admission: Admission, principal: Principal, fields: JobFields): Promise<Needs> {
  const ofRecipe = (await admission.varsNeeded(principal, fields)).map((name) => `{{${name}}}`);
  return needsOf(fields, [fields.task, fields.url, fields.actions, fields.confirm, ofRecipe]);
}

const filesBeingRead = new Slots();

export async function itemsOf(
  { tenantId }: Principal,
  given: JobOrder["items"],
  needs: Needs,
  fields: JobFields,
): Promise<OrderedItems> {
  // Few files are read at once, so a tenant has only one place in that line.
  using _turn = Array.isArray(given) ? undefined : await filesBeingRead.take(tenantId, 1);
  const source: Source = Array.isArray(given)
    ? { items: given.map((vars, index) => ({ place: `items[${index}]`, vars })), notes: [] }
    : await readItemFile(given, needs.names, fields);
  const left = withoutSent(source.items, needs.names, fields.resend);
  return { ...source, ...left, notes: [...left.notes, ...source.notes] };
}
