import { messageOf } from "../base/errors.ts";
import { readSettings, type Settings } from "../base/settings.ts";
import type { Legwork } from "../client/index.ts";
import { type Connection, connect, directTo } from "./connect.ts";
import { tryModel } from "./model-trial.ts";
import type { ModelProbe, Product } from "./product.ts";
import { print, printable } from "./terminal.ts";
import { typedHosts } from "./typed-hosts.ts";

/** With `ok` undefined it is only a remark. */
async function report(ok: boolean | undefined, subject: string, finding: string): Promise<void> {
  const mark = ok === undefined ? "-" : ok ? "✓" : "✗";
  await print(`${mark} ${subject}: ${printable(finding)}`);
  if (ok === false) process.exitCode = 1;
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

async function openPage(legwork: Legwork, url: string): Promise<true> {
  await using session = await legwork.sessions.create();
  await session.act([{ type: "goto", url }]);
  return true;
}

async function checkModel(product: Product, probe: ModelProbe, hasBrowser: boolean): Promise<void> {
  const subject = `Model ${probe.provider} ${probe.model}`;
  if (!probe.ok) return report(false, subject, probe.message);
  if (!hasBrowser) return report(undefined, subject, `${probe.message}; a task can be tried once the browser works`);
  for (const { ok, text } of await tryModel(product, probe)) await report(ok, subject, text);
}

async function checkModels(product: Product, settings: Settings, hasBrowser: boolean): Promise<void> {
  const probes = await product.probeModels(settings);
  if (probes.length === 0) {
    const advice = "Set GEMINI_API_KEY, GROQ_API_KEY, or OPENAI_BASE_URL with OPENAI_MODEL in .env.";
    return report(undefined, "Models", `none is set, so only literal tasks run. ${advice}`);
  }
  await report(undefined, "Models", (await product.describeDestinations(settings)).join(" "));
  await Promise.all(probes.map((probe) => checkModel(product, probe, hasBrowser)));
}

function checkSettings(product: Product): Settings {
  const settings = readSettings();
  product.configureOwnCalls(settings);
  return settings;
}

export async function doctor(product: Product): Promise<void> {
  const settings = await check(
    "Settings",
    () => checkSettings(product),
    () => "valid",
    "Mend that in .env or the environment.",
  );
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
    () => connect(product, {}, typedHosts([site.url]), directTo(site.url)),
    () => `open and up to date (${settings.DATABASE_URL ? "DATABASE_URL" : settings.DATA_DIR})`,
    "Check that DATA_DIR can be written, or that DATABASE_URL and DATABASE_AUTH_TOKEN are right.",
  );
  const hasBrowser =
    chrome &&
    connection &&
    (await check(
      "Browser",
      () => openPage(connection.legwork, site.url),
      () => "starts and opens a page",
    ));
  await checkModels(product, settings, Boolean(hasBrowser));
}
