const UNITS = ["kB", "MB", "GB", "TB"];

/** In steps of 1,024, as the limits count them. */
export function describeBytes(bytes: number): string {
  const power = Math.min(UNITS.length, Math.max(1, Math.floor(Math.log2(bytes) / 10)));
  return `${(bytes / 1024 ** power).toLocaleString(undefined, { maximumFractionDigits: 1 })} ${UNITS[power - 1]}`;
}

/** With no symbol: the currency is whichever the operator's prices are in. */
export function describeCost(cost: number | null | undefined): string {
  if (cost === null || cost === undefined) return "–";
  return cost.toLocaleString(undefined, { minimumFractionDigits: 2, maximumFractionDigits: cost < 1 ? 4 : 2 });
}
