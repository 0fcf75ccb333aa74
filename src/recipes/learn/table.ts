import { isLeaf, isRecord } from "../../base/json.ts";
import type { ResultValue } from "../../contract/recipes.ts";
import { layoutOf } from "../anchors.ts";
import { hasOwnWords } from "../patterns.ts";
import { readValue } from "../results.ts";
import { affinity } from "../words.ts";
import { spotsIn } from "./find-anchors.ts";
import type { Study } from "./lesson.ts";

/** A list that is one table, whole and in order. Any other list was picked or sorted by the model. */
export function tableFor(study: Study, list: unknown[]): Pick<ResultValue, "table"> | undefined {
  const [first] = list;
  const cells = isRecord(first) ? Object.entries(first) : [[undefined, first] as const];
  const isFilter = (cell: string): boolean => hasOwnWords(cell) && study.wording.names(cell);
  if (study.wording.selects || study.count !== undefined) return undefined;
  return layoutOf(study.page)
    .tables.filter(
      ([, row = [], ...rows]) =>
        rows.length + 1 === list.length &&
        !row.some((cell, at) => isFilter(cell) && rows.every((other) => other[at] === cell)),
    )
    .map(([head = [], row = []]) => ({
      table: cells.flatMap(([key, leaf]) => {
        const anchors = head.flatMap((column, at) =>
          (isLeaf(leaf) ? spotsIn(row[at] ?? "", { study, leaf, others: [] }) : []).map((spot) => ({
            ...spot,
            column,
          })),
        );
        const wanted = list.map((item) => (isRecord(item) && key !== undefined ? item[key] : item));
        const sound = anchors.filter((anchor) => Bun.deepEquals(readValue({ table: [{ anchor }] }, study), wanted));
        const [anchor, next] = sound.sort((a, b) => affinity(key ?? "", b.column) - affinity(key ?? "", a.column));
        return anchor && (!next || affinity(key ?? "", anchor.column) > affinity(key ?? "", next.column))
          ? [{ key, anchor }]
          : [];
      }),
    }))
    .find((source) => source.table.length > 0 && Bun.deepEquals(readValue(source, study), list));
}
