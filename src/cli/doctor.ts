import { messageOf } from "../base/errors.ts";
import { readSettings, type Settings } from "../base/settings.ts";
import type { Legwork } from "../client/index.ts";
import { type Connection, connect } from "./connect.ts";
import type { Product } from "./product.ts";
import { print, printable } from "./terminal.ts";
import { typedHosts } from "./typed-hosts.ts";

async function report(ok: boolean, subject: string, finding: string): Promise<void> {
  await print(`${ok ? "✓" : "✗"} ${subject}: ${printable(finding)}`);
  if (!ok) process.exitCode = 1;
}

/** Reports how `work` went, and returns what it gave if it went well. */
async function check<Found>(
  subject: string,
  work: () => Found | Promise<Found>,
  describe: (found: Found) => string,
  advice = "",
): Promise<Found | undefined> {
  try {
    const found = await work();
    await report(true, subject, describe(found));
    return found;
  } catch (error) {
    await report(false, subject, `${messageOf(error)}${advice && `\n  ${advice}`}`);
    return undefined;
  }
}

async function openPage(legwork: Legwork, url: string): Promise<void> {
  await using session = await legwork.sessions.create();
  await session.act([{ type: "goto", url }]);
}

async function checkModels(product: Product, settings: Settings): Promise<void> {
  const probes = await product.probeModels(settings);
  for (const { ok, provider, model, message } of probes) await report(ok, `Model ${provider} ${model}`, message);
  if (probes.length > 0) return;
  await print(
    "- Models: none is set, so only literal tasks run. Set GEMINI_API_KEY, GROQ_API_KEY, or OPENAI_BASE_URL with OPENAI_MODEL in .env.",
  );
}

export async function doctor(product: Product): Promise<void> {
  const settings = await check("Settings", readSettings, () => "valid", "Mend that in .env or the environment.");
  if (!settings) return;
  const chrome = product.findChrome(settings.CHROME_PATH);
  const missing = settings.CHROME_PATH ? `CHROME_PATH (${settings.CHROME_PATH}) is not a program` : "none was found";
  await report(
    Boolean(chrome),
    "Chrome",
    chrome ?? `${missing}. Install Chrome or Chromium, or set CHROME_PATH to one.`,
  );
  await using site = product.startDemoSite();
  await using connection: Connection | undefined = await check(
    "Database",
    () => connect(product, {}, typedHosts([site.url])),
    () => `open and up to date (${settings.DATABASE_URL ? "DATABASE_URL" : settings.DATA_DIR})`,
    "Check that DATA_DIR can be written, or that DATABASE_URL and DATABASE_AUTH_TOKEN are right.",
  );
  if (chrome && connection) {
    await check(
      "Browser",
      () => openPage(connection.legwork, site.url),
      () => "starts and opens a page",
    );
  }
  await checkModels(product, settings);
}
