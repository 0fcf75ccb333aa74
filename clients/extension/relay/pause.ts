export const pause = (ms: number): Promise<false> => new Promise((resolve) => setTimeout(resolve, ms, false));
