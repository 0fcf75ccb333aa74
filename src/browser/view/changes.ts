const MAX_REMOVED = 8;
const refsIn = (line: string): string[] => line.match(/(?<=\[)e\d+(?= )/g) ?? [];

function without(lines: string[], others: string[]): string[] {
  const left = new Map<string, number>();
  for (const line of others) left.set(line, (left.get(line) ?? 0) + 1);
  return lines.filter((line) => {
    const count = left.get(line) ?? 0;
    left.set(line, count - 1);
    return count <= 0;
  });
}

/** What differs between two snapshots of one document, or the new one whole if that is no longer. */
export function changesBetween(before: string, after: string): string {
  const [earlier, later] = [before.split("\n"), after.split("\n")];
  const added = without(later, earlier);
  const kept = new Set(added.flatMap(refsIn));
  // A control's new line says all that its old one would.
  const removed = without(earlier, later).filter(
    (line) => !line.startsWith("… ") && !(refsIn(line).length > 0 && refsIn(line).every((ref) => kept.has(ref))),
  );
  if (added.length === 0 && removed.length === 0) return before === after ? "(no change)" : after;
  const gone = removed.slice(0, MAX_REMOVED).map((line) => `- ${line}`);
  if (removed.length > MAX_REMOVED) gone.push(`- … and ${removed.length - MAX_REMOVED} more lines`);
  const text = ["(changes only)", ...gone, ...added.map((line) => `+ ${line}`)].join("\n");
  return text.length < after.length ? text : after;
}
