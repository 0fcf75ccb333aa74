export const MB = 1024 * 1024;
export const DAY_MS = 86_400_000;
