export async function timed(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

export const quantile = (values: number[], part: number): number =>
  values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * part + 0.5)] ?? Number.NaN;
export const median = (values: number[]): number => quantile(values, 0.5);

const short = (value: number): string => value.toFixed(value < 20 ? 1 : 0);
/** The median, and in brackets the first and third quartile. */
export const spread = (values: number[]): string =>
  `${short(median(values))} (${short(quantile(values, 0.25))}–${short(quantile(values, 0.75))})`;

export function verdict(what: string, figure: number, limit: number, unit = "×"): void {
  console.log(
    `${figure <= limit ? "met   " : "MISSED"} ${what}: ${figure.toFixed(unit === "×" ? 2 : 0)}${unit} (at most ${+limit.toFixed(2)}${unit})`,
  );
}
