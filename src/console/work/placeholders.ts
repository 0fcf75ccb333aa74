const PLACEHOLDER = /\{\{\s*([\p{L}\p{N}_][\p{L}\p{N}_ .-]*?)\s*\}\}/gu;
const BUILT_IN = ["today", "lastMonth.start", "lastMonth.end"];

/** The `{{names}}` in some texts that need a value. */
export function placeholdersIn(...texts: string[]): string[] {
  const names = [...texts.join("\n").matchAll(PLACEHOLDER)].map(([, name = ""]) => name);
  return [...new Set(names)].filter((name) => !BUILT_IN.includes(name));
}
