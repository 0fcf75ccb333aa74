const NUMBERS = /\d+(?:[.,'’\u00a0\u202f]\d+| \d{3}(?!\d))*/g;

const WITH_POINT = /^(?:\d+|\d{1,3}(?:,\d{2,3})*,\d{3})(?:\.\d+)?$/;
const WITH_COMMA = /^(?:\d+|\d{1,3}(?:\.\d{3})+)(?:,\d+)?$/;

/** Every way to read one written number, the likeliest first: "1,234" is 1234 or 1.234, and "12 345" may be two. */
function readings(written: string): number[] {
  const compact = written.replace(/['’\s]/g, "");
  const whole = [
    ...(WITH_POINT.test(compact) ? [compact.replaceAll(",", "")] : []),
    ...(WITH_COMMA.test(compact) ? [compact.replaceAll(".", "").replace(",", ".")] : []),
  ].map(Number);
  if (written.includes(" ")) return [...whole, ...written.split(" ").flatMap(readings)];
  return whole;
}

/** All the numbers that a text may be read to hold, without sign. */
export function numbersIn(text: string): number[] {
  return [...text.matchAll(NUMBERS)].flatMap(([written]) => {
    const amounts = readings(written);
    // A date, a version or a list without spaces.
    return amounts.length > 0 ? amounts : written.split(/\D/).map(Number);
  });
}

/** The amount in a cell such as "€1,234.50" or "-12,5 kg". */
export function amountOf(value: unknown): number | undefined {
  if (typeof value === "number") return value;
  if (typeof value !== "string") return undefined;
  const [first, second] = value.matchAll(NUMBERS);
  const [amount] = first && !second ? readings(first[0]) : [];
  return amount !== undefined && /^[^\p{L}\d]*[-−]|^\(.*\)$/u.test(value.trim()) ? -amount : amount;
}

/** Without the noise of binary fractions. */
export const rounded = (amount: number): number => Number(amount.toPrecision(12));

export const sumOf = (amounts: number[]): number => rounded(amounts.reduce((sum, amount) => sum + amount, 0));
