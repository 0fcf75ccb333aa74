/** Prints one line for a check, then what it found. */
export function report(what: string, problems: string[]): void {
  console.log(`${problems.length === 0 ? "ok    " : "BROKEN"} ${what}`);
  for (const problem of new Set(problems)) console.log(`         ${problem}`);
  if (problems.length > 0) process.exitCode = 1;
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const brief = (value: unknown): string => JSON.stringify(value)?.slice(0, 200) ?? "missing";

/** Where `now` lacks or changes something of `before`. An object may have gained fields. */
export function losses(before: unknown, now: unknown, at = ""): string[] {
  if (isObject(before) && isObject(now)) {
    return Object.entries(before).flatMap(([key, value]) => losses(value, now[key], `${at}.${key}`));
  }
  if (Array.isArray(before) && Array.isArray(now) && before.length === now.length) {
    return before.flatMap((value, index) => losses(value, now[index], `${at}[${index}]`));
  }
  return before === now ? [] : [`${at}: ${brief(before)} is now ${brief(now)}`];
}

/** Reports whether `look` gives all that is `wanted`. */
export async function check(what: string, wanted: unknown, look: () => unknown): Promise<void> {
  try {
    const seen = await look();
    const lost = losses(wanted, seen);
    report(what, lost.length > 0 ? [...lost, `in ${JSON.stringify(seen)?.slice(0, 1500)}`] : []);
  } catch (error) {
    report(what, [String(error)]);
  }
}
