/** What a million tokens cost. */
export interface Price {
  input: number;
  output: number;
}
export type Prices = ReadonlyMap<string, Price>;

export const PRICE = /^([^=\s]+)\s*=\s*(\d*\.?\d+)\s*\/\s*(\d*\.?\d+)$/;

export function pricesByModel(entries: string[]): Prices {
  const matches = entries.map((entry) => PRICE.exec(entry) ?? []);
  return new Map(
    matches.map(([, model = "", input, output]) => [model, { input: Number(input), output: Number(output) }]),
  );
}

/** Undefined for a model with no price. `provider:model` tells apart two providers of one model. */
export function costOf(
  prices: Prices,
  use: { provider: string; model: string; inputTokens: number; outputTokens: number },
): number | undefined {
  const price = prices.get(`${use.provider}:${use.model}`) ?? prices.get(use.model);
  return price && (use.inputTokens * price.input + use.outputTokens * price.output) / 1_000_000;
}
