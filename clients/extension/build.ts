// Writes dist/extension/chrome and dist/extension/firefox, and a zip of each. Arguments narrow it: build.ts chrome
import { zip } from "wxt";

const wanted = process.argv.slice(2);
for (const browser of wanted.length > 0 ? wanted : ["chrome", "firefox"]) await zip({ root: import.meta.dir, browser });
