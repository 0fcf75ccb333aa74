import Database from "libsql";

const fromWire = ({ type, value, base64 }) =>
  ({ null: () => null, integer: () => BigInt(value), blob: () => Buffer.from(base64, "base64") })[type]?.() ??
  value ??
  null;

function toWire(value) {
  if (value === null) return { type: "null" };
  if (typeof value === "bigint") return { type: "integer", value: String(value) };
  if (typeof value === "object") return { type: "blob", base64: Buffer.from(value).toString("base64") };
  return { type: typeof value === "number" ? "float" : "text", value };
}

/**
 * Stands in for a libSQL server: its HTTP protocol (Hrana 2) over real libSQL, with foreign keys off. `fault` sees each
 * request's text and may have it `lost` before it is carried out, or left `unanswered` afterwards.
 */
export function startLibsqlServer() {
  const db = new Database(":memory:");
  db.exec("PRAGMA foreign_keys = OFF");

  function execute({ sql, sql_id, args = [] }, stored) {
    const statement = db.prepare(sql ?? stored.get(sql_id)).safeIntegers(true);
    const cols = statement.columns().map(({ name, type }) => ({ name, decltype: type }));
    const values = args.map(fromWire);
    if (cols.length === 0) return { cols, rows: [], affected_row_count: statement.run(values).changes };
    const rows = statement.raw(true).all(values);
    return { cols, rows: rows.map((row) => row.map(toWire)), affected_row_count: 0 };
  }

  function batch({ steps }, stored) {
    const [step_results, step_errors] = [[], []];
    const holds = ({ type, step, cond }) => (type === "not" ? !holds(cond) : Boolean(step_results[step]));
    for (const { stmt, condition } of steps) {
      try {
        step_results.push(!condition || holds(condition) ? execute(stmt, stored) : null);
        step_errors.push(null);
      } catch ({ message, code }) {
        step_results.push(null);
        step_errors.push({ message, code });
      }
    }
    return { step_results, step_errors };
  }

  function respond(request, stored) {
    const { type } = request;
    if (type === "store_sql") stored.set(request.sql_id, request.sql);
    const work = { execute: () => execute(request.stmt, stored), batch: () => batch(request.batch, stored) };
    try {
      return { type: "ok", response: { type, result: work[type]?.() } };
    } catch ({ message, code }) {
      return { type: "error", error: { message, code } };
    }
  }

  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    async fetch(request) {
      const text = await request.text();
      const fault = remote.fault(text);
      if (fault === "lost") return new Promise(() => {});
      const stored = new Map();
      const results = JSON.parse(text).requests.map((each) => respond(each, stored));
      if (fault === "unanswered") return new Promise(() => {});
      remote.mostAtOnce = Math.max(remote.mostAtOnce, server.pendingRequests);
      if (remote.latencyMs) await Bun.sleep(remote.latencyMs);
      return Response.json({ baton: null, base_url: null, results });
    },
  });
  const remote = {
    url: server.url.origin,
    db,
    latencyMs: 0,
    mostAtOnce: 0,
    fault: (_text: string): string | undefined => undefined,
    /** The next request that matches meets this fault. */
    once(pattern: RegExp, fault: "lost" | "unanswered") {
      remote.fault = (text) => {
        if (!pattern.test(text)) return undefined;
        remote.fault = () => undefined;
        return fault;
      };
    },
    [Symbol.dispose]: () => void server.stop(true),
  };
  return remote;
}
