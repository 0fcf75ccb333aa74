import type { z } from "zod";
import type { Log } from "../base/log.ts";
import type { Exchange } from "./env.ts";

export const IGNORED_HEADER = "X-Ignored-Parameters";
const MOST_NAMED = 10;

/** A misspelt filter would list everything. Released programs may send extras, so they are named and not refused. */
export function noteIgnoredParameters(c: Exchange, schema: z.ZodObject | undefined, log: Log): void {
  const isKnown = (name: string): boolean => name === "signature" || Object.hasOwn(schema?.shape ?? {}, name);
  const ignored = Object.keys(c.req.query()).filter((name) => !isKnown(name));
  if (ignored.length === 0) return;
  const names = ignored.slice(0, MOST_NAMED).map((name) => encodeURIComponent(name.slice(0, 60).toWellFormed()));
  c.header(IGNORED_HEADER, names.join(", "));
  const { tenantId, requestId } = c.var;
  log.warn(
    { tenantId, requestId },
    `${c.req.method} ${c.req.path.slice(0, 200)} has no query parameter ${names.join(", ")}.`,
  );
}
