import { maskPasswords } from "../base/address-passwords.ts";
import { LegworkError } from "../base/errors.ts";
import { mapStrings } from "../base/templates.ts";
import type { Failure } from "../contract/errors.ts";
import type { JobFields, JobPreview } from "../contract/jobs.ts";
import type { Admission } from "../runs/admission.ts";
import type { Principal } from "../runs/tenants/principal.ts";
import { type Needs, varsFor } from "./items/fit.ts";
import { itemsOf, type JobOrder, needsFor, type OrderedItems } from "./order.ts";
import { planOf } from "./plan.ts";

export interface PreviewParts {
  admission: Admission;
  /** Throws for whatever would refuse the job. */
  checkItems(read: OrderedItems, needs: Needs, fields: JobFields): unknown;
}

/** Reads a job's items as far as it can, and starts nothing. The task may be unfinished, or not written yet. */
export async function previewOf(
  { admission, checkItems }: PreviewParts,
  principal: Principal,
  { items: given, fileName: _, ...order }: JobOrder,
  rowCount: number,
): Promise<JobPreview> {
  const failures: Failure[] = [];
  /** Runs one stage, and records a user's error in `failures` instead of throwing it. */
  async function noting<Value>(work: () => Value): Promise<Awaited<Value> | undefined> {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof LegworkError && /^(invalid_request|blocked_url)$/.test(error.code))) throw error;
      failures.push(error.toFailure());
      return undefined;
    }
  }

  const hasWork = (order.task ?? order.recipe ?? order.actions) !== undefined;
  const admitted = hasWork ? await noting(() => admission.admit(principal, order)) : undefined;
  const fields = admitted ?? { ...order, recipe: undefined };
  const needs = await needsFor(admission, principal, fields);
  const read = await noting(() => itemsOf(principal, given, needs, fields));
  const [first] = read?.items ?? [];
  const names = (first && (await noting(() => varsFor(first, needs, fields)))) ?? Object.keys(first?.vars ?? {});
  if (read && (admitted || !first)) await noting(() => checkItems(read, needs, fields));

  const vars = Object.fromEntries(Object.values(first?.vars ?? {}).map((value, at) => [names[at], value]));
  const plan = planOf(fields);
  const forecast = admitted && (await admission.forecast(principal, plan.requestFor(vars)));
  function isUsed(name: string): boolean | null {
    if (needs.names.includes(name)) return true;
    if (admitted && plan.isLiteral) return false;
    return forecast?.spare && vars[name] !== "" ? !forecast.spare.includes(name) : null;
  }
  return {
    total: read?.items.length ?? 0,
    skipped: read?.skipped ?? 0,
    columns: Object.keys(first?.vars ?? {}).map((header, at) => {
      const name = names[at] ?? header;
      return { header, var: name, used: isUsed(name) };
    }),
    missing: first ? needs.required.filter((name) => !names.includes(name)) : [],
    rows: (read?.items.slice(0, rowCount) ?? []).map((item) => ({
      row: item.row ?? null,
      cells: mapStrings(item.vars, maskPasswords),
      dates: item.dates,
    })),
    encoding: read?.encoding ?? null,
    sheet: read?.sheet ?? null,
    sheets: read?.sheets ?? [],
    model: forecast?.model ?? null,
    recipeId: forecast?.recipeId ?? null,
    notes: read?.notes ?? [],
    error: failures[0] ?? null,
  };
}
