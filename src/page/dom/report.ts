import { REPORT_BINDING, type Report } from "../protocol.ts";

/** Tells the caller something at once. An answer to a call would be lost if the page went on to another. */
export function report(news: Report): void {
  const tell: unknown = Reflect.get(globalThis, REPORT_BINDING);
  if (typeof tell === "function") tell(JSON.stringify(news));
}
