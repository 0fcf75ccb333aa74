import { percentDecoded } from "../../base/address-passwords.ts";
import { invalid } from "../../base/errors.ts";
import { isRecord } from "../../base/json.ts";

const MOST_CHECKS_OF_A_VALUE = 10_000;
/** The keywords whose schemas apply to the same value as the schema that holds them. */
const IN_PLACE = ["allOf", "anyOf", "oneOf", "not", "if", "then", "else"];

/** Follows a reference such as `#/$defs/address`. Other kinds are left to the checker's time limit. */
function resolve(root: unknown, reference: unknown): unknown {
  if (typeof reference !== "string" || !/^#(\/|$)/.test(reference)) return undefined;
  const names = percentDecoded(reference)
    .split("/")
    .slice(1)
    .map((name) => name.replaceAll("~1", "/").replaceAll("~0", "~"));
  return names.reduce(
    (node, name) => (typeof node === "object" && node !== null ? Reflect.get(node, name) : undefined),
    root,
  );
}

/** Refuses references that multiply, or that go round without ever reaching into the value. */
export function checkReferences(root: Record<string, unknown>): void {
  const counts = new Map<object, number>();

  function checksBy(node: unknown, depth: number): number {
    if (!isRecord(node)) return 0;
    // A loop ends here too.
    if (depth > 500) throw invalid("schema", "Its $refs go round in a loop, or are chained more than 500 deep.");
    const known = counts.get(node);
    if (known !== undefined) return known;
    const applied = [resolve(root, node.$ref), ...IN_PLACE.flatMap((keyword) => node[keyword])];
    const count = applied.reduce<number>((sum, each) => sum + checksBy(each, depth + 1), 1);
    if (count > MOST_CHECKS_OF_A_VALUE) {
      throw invalid("schema", "Through its $refs, it would check one value more than 10,000 times. Flatten it.");
    }
    counts.set(node, count);
    return count;
  }

  function visit(node: unknown): void {
    checksBy(node, 0);
    if (typeof node === "object" && node !== null) Object.values(node).forEach(visit);
  }

  visit(root);
}
