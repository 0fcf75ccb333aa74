// Plays one case in a process of its own, so that making its requests does not delay what measures the server.
import { apiAt } from "../../test/support/server.ts";
import { CASES } from "./cases.ts";

const { ORIGIN = "", KEY = "", CASE = "" } = process.env;
console.log(await CASES[CASE]?.(apiAt(ORIGIN, KEY)));
process.exit();
