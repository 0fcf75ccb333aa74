import type { Anchor } from "../../contract/recipes.ts";
import { tidy } from "../../text/normalize.ts";
import { placesOf } from "../../text/phrases.ts";
import { readAnchors } from "../anchors.ts";
import { hasOwnWords, literalOf } from "../patterns.ts";
import { affinity } from "../words.ts";
import { type AnchorSearch, BY_VAR, type Candidate, inCell, labelScore, occurrencesIn } from "./anchor-candidates.ts";
import { inLine } from "./anchors-in-lines.ts";

/** For each line, cell or field that holds the value, the anchors that find it there. */
function placesOfValue(search: AnchorSearch): Candidate[][] {
  const { layout, analysis, leaf } = search;
  const inLines = layout.lines.map((line, at) =>
    occurrencesIn(line, search).flatMap((occurrence) => inLine(search, at, occurrence)),
  );
  const inCells = layout.tables.flatMap((table) =>
    table.flatMap((cells, row) =>
      cells.map((cell, column) =>
        occurrencesIn(cell, search).flatMap((occurrence) => inCell(search, table, [row, column], occurrence)),
      ),
    ),
  );
  const inFields = layout.fields.map(({ name, value }) => {
    const score = labelScore(search, name, ["another"]);
    if (score === undefined) return [];
    return occurrencesIn(value, search).map((occurrence) => ({
      anchor: { ...occurrence, field: name },
      score: score - 0.5,
    }));
  });
  const wanted = typeof leaf === "string" ? tidy(leaf).trim().toLowerCase() : leaf;
  const findsIt = ({ anchor }: Candidate): boolean => {
    const value = readAnchors([anchor], layout, analysis.vars);
    return (typeof value === "string" ? value.toLowerCase() : value) === wanted;
  };
  return [...inLines, ...inCells, ...inFields].map((candidates) => candidates.filter(findsIt));
}

function bestOf(candidates: Candidate[]): Candidate[] {
  const top = Math.max(...candidates.map(({ score }) => score));
  return candidates.filter(({ score }) => score === top);
}

function labelOf({ column, field, row, after, text }: Anchor): string {
  const own = hasOwnWords(text) ? text : undefined;
  return literalOf(column ?? field ?? row ?? own ?? after ?? "")
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();
}

/**
 * Other labelled places that hold the same value, such as a balance that equals the total. Unless
 * the task settles which was meant, all are kept, so that a replay stops when they differ.
 */
function rivalsOf(search: AnchorSearch, best: Candidate[], places: Candidate[][]): Candidate[] {
  const { analysis, key } = search;
  const isKeyed = ({ score }: Candidate): boolean => score >= BY_VAR - 1;
  const isOther = (_: Candidate[], at: number): boolean => !places[at]?.some((each) => best.includes(each));
  const others = placesOfValue({ ...search, trustsAll: true }).filter(isOther);
  const rivals = others
    .flatMap((candidates) => bestOf(candidates).slice(0, 1))
    .filter((rival) => labelOf(rival.anchor) !== "" && (isKeyed(rival) || !best.some(isKeyed)));
  const isNamed = ({ anchor }: Candidate): boolean => analysis.wording.names(labelOf(anchor));
  const suitsKey = ({ anchor }: Candidate): boolean => key === "" || affinity(key, labelOf(anchor)) > 0;
  const isQuoted = ({ anchor }: Candidate): boolean =>
    analysis.evidence.some((quote) => placesOf(quote, labelOf(anchor)).length > 0);
  const isSettled = best.some((each) => isNamed(each) && suitsKey(each));
  return isSettled ? rivals.filter((rival) => isQuoted(rival) && !best.some(isQuoted)) : rivals;
}

/** The places that a value was most likely copied from. None if the page does not say why it is this value. */
export function findAnchors(search: AnchorSearch): Anchor[] {
  const places = placesOfValue(search);
  const best = bestOf(places.flat());
  const anchors = best.length === 0 ? [] : [...best, ...rivalsOf(search, best, places)].map(({ anchor }) => anchor);
  return [...new Map(anchors.map((anchor) => [JSON.stringify(anchor), anchor])).values()].slice(0, 10);
}
