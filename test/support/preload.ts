import { setDefaultTimeout } from "bun:test";

// Real Chromes can take many seconds on a loaded machine. Bun applies this to the first file only, so it serves
// `bun test one.test.ts`; the `test` script passes the same limit for all files.
setDefaultTimeout(60_000);
