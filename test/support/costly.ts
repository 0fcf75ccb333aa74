// Requests and pages that cost far more than their size suggests, for the tests and for bench/neighbours.ts.
import { connect } from "node:net";

export const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index));

/** Each definition applies the one before it twice. With `anchors`, they name each other by `$anchor`. */
export function doublingSchema(levels: number, { anchors = false } = {}) {
  const to = (level: number) => ({ $ref: anchors ? `#d${level}` : `#/$defs/d${level}` });
  const definition = (level: number) => ({
    ...(anchors && { $anchor: `d${level}` }),
    ...(level === 0 ? { type: ["string", "null"] } : { allOf: [to(level - 1), to(level - 1)] }),
  });
  return { $defs: Object.fromEntries(times(levels, (level) => [`d${level}`, definition(level)])), ...to(levels - 1) };
}

/** `size` references to an object of `size` fields. */
export function wideSchema(size: number) {
  const fields = (schema: object) => Object.fromEntries(times(size, (index) => [`f${index}`, schema]));
  return {
    $defs: { row: { type: "object", properties: fields({ type: "string" }) } },
    properties: fields({ $ref: "#/$defs/row" }),
  };
}

export const COSTLY_PAGES = {
  "/long": `<pre>${"All work and no play makes a long page. ".repeat(47_500)}</pre>`,
  "/hungry": `<p>Loading</p><script>
    const kept = [];
    setInterval(() => kept.push(new Uint8Array(32 << 20).fill(1)), 20);
  </script>`,
};

/** Asks for a path and reads nothing until `finish`, which gives the raw answer. */
export function stalledReader(origin: string, path: string, key: string) {
  const socket = connect(Number(new URL(origin).port), "127.0.0.1").pause();
  socket.on("error", () => {});
  socket.write(
    `GET /api/v1${path} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nAuthorization: Bearer ${key}\r\n\r\n`,
  );
  return {
    finish: async () => Buffer.concat(await Array.fromAsync(socket)),
    [Symbol.dispose]: () => void socket.destroy(),
  };
}
