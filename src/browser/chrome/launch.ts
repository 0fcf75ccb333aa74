import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import type { Browser, CDPSession } from "puppeteer";
import { within } from "../../base/deadline.ts";
import { type LegworkError, messageOf } from "../../base/errors.ts";
import { environmentWith } from "../../base/settings.ts";
import { PROXY_KEY_HASH } from "../../net/private-tls.ts";
import { startEgressProxy } from "../../net/proxy.ts";
import type { AddressPolicy, EgressProxy, Network } from "../../net/types.ts";
import { findChrome } from "../find-chrome.ts";
import type { BrowserSource } from "../setup.ts";
import { BARE, crashed, takeControl } from "./control.ts";
import { makeFolder, removeFolder } from "./folders.ts";

const LAUNCH_MS = 30_000;
const EXIT_MS = 3000;

const FLAGS = [
  "--proxy-bypass-list=<-loopback>",
  `--ignore-certificate-errors-spki-list=${PROXY_KEY_HASH}`,
  "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--disable-quic",
  "--disable-component-update",
  "--disable-domain-reliability",
  "--disable-smooth-scrolling",
  "--no-pings",
  "--no-default-browser-check",
  "--site-per-process",
  "--disable-features=BackForwardCache,HttpsUpgrades,AutofillServerCommunication,NetworkTimeServiceQuerying,Prerender2",
  // These start a process for each context and a compositor for each page, ahead of a need that seldom comes.
  "--disable-features=SpareRendererForSitePerProcess,RenderDocument",
  // A headless Chrome otherwise tells style sheets that it has no mouse.
  "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
];

/** With no sandbox, helper processes guard nothing, and starting them is a fifth of what a short run costs. */
const NO_HELPERS = ["--no-zygote", "--in-process-gpu", "--enable-features=NetworkServiceInProcess2"];

const PREFERENCES = {
  plugins: { always_open_pdf_externally: true },
  credentials_enable_service: false,
  safebrowsing: { enabled: false },
};

export interface LaunchOptions {
  chromePath?: string | undefined;
  dataDir: string;
  sandbox: boolean;
  policy: AddressPolicy;
  network?: Network;
  headed?: boolean | undefined;
}

export interface ChromeProcess {
  source: BrowserSource["source"];
  root: CDPSession;
  /** Absent for somebody's own Chrome, whose traffic is its own. */
  proxy?: EgressProxy;
  /** In an attached Chrome: a part of the address or title of the tab to work in, in place of a new one. */
  tab?: string | undefined;
  /** Absent where Chrome keeps saving to its user's own folder. */
  downloadDir?: string;
  /** Also the id of its process group. Absent for an attached Chrome, as is `end`. */
  pid?: number;
  /** Kills it at once. Whoever is using it is told the reason. */
  end?(reason: LegworkError): void;
  /** Aborts when the process or the connection to it has gone. */
  gone: AbortSignal;
  /** Resolves once the process and its folder are gone. Somebody's own Chrome is only let go of. */
  close(): Promise<void>;
}

const isShell = (path: string): boolean => /headless.shell/.test(path);

/** The whole group, since Debian's Chrome is started by a shell script. */
async function kill(child: ChildProcess | null | undefined): Promise<void> {
  if (!child?.pid) return;
  const exited: Promise<unknown> =
    child.exitCode === null && child.signalCode === null ? once(child, "exit") : Promise.resolve();
  try {
    if (process.platform === "win32") Bun.spawnSync(["taskkill", "/pid", String(child.pid), "/T", "/F"]);
    else process.kill(-child.pid, "SIGKILL");
  } catch {
    return;
  }
  await within(EXIT_MS, exited, () => undefined);
}

/** Over a pipe, Puppeteer reports only that Chrome went away. Running it once more gets its own last words. */
async function launchFailure(path: string, args: string[], headed: boolean, error: unknown): Promise<LegworkError> {
  const again = Bun.spawn([path, ...(headed ? [] : ["--headless"]), ...args, "--dump-dom", "about:blank"], {
    stdout: "ignore",
    stderr: "pipe",
    timeout: EXIT_MS,
  });
  const said = (await within(EXIT_MS, new Response(again.stderr).text(), () => "")).trim();
  if (/X server|\$DISPLAY/.test(said))
    return crashed("A window needs a display, and there is none. Leave out --headed.");
  if (/sandbox|namespace/i.test(said)) {
    return crashed(
      "Chrome's sandbox cannot start on this host. Allow user namespaces (in Docker: --security-opt seccomp=seccomp.json), or accept the risk with CHROME_SANDBOX=off.",
    );
  }
  const cause = (await again.exited) !== 0 && said ? said.slice(-300) : messageOf(error).slice(0, 300);
  return crashed(`Chrome (${path}) would not start: ${cause}. Check CHROME_PATH, or run \`legwork doctor\`.`);
}

export async function launchChrome(options: LaunchOptions): Promise<ChromeProcess> {
  const executablePath = findChrome(options.chromePath, options.headed);
  if (!executablePath) {
    const missing = options.chromePath ? `CHROME_PATH (${options.chromePath}) is not a program` : "No Chrome was found";
    throw crashed(`${missing}. Install Chromium or Google Chrome, or point CHROME_PATH at one.`);
  }
  if (options.headed && isShell(executablePath))
    throw crashed(`${executablePath} cannot open a window. Point CHROME_PATH at a full Chrome.`);
  const [{ launch }, folder, proxy] = await Promise.all([
    import("puppeteer"),
    makeFolder(options.dataDir),
    startEgressProxy(options.policy, options.network),
  ]);
  // Chrome refuses to run as root with its sandbox on.
  const unsandboxed = !options.sandbox || process.getuid?.() === 0;
  const args = [
    ...FLAGS,
    `--proxy-server=127.0.0.1:${proxy.port}`,
    `--user-data-dir=${folder}`,
    // The headless shell would send no Accept-Language, which some sites take for a fault.
    ...(options.headed ? [] : ["--accept-lang=en-US,en"]),
    ...(unsandboxed ? ["--no-sandbox"] : []),
    ...(unsandboxed && isShell(executablePath) ? NO_HELPERS : []),
  ];
  const giveUp = new AbortController();
  let browser: Browser | undefined;
  const close = async (): Promise<void> => {
    await kill(browser?.process());
    giveUp.abort();
    await Promise.all([proxy.close(), removeFolder(folder)]);
  };
  try {
    await Bun.write(join(folder, "Default", "Preferences"), JSON.stringify(PREFERENCES));
    const starting = launch({
      ...BARE,
      executablePath,
      args,
      signal: giveUp.signal,
      // In any other locale, or one that is not installed, Chrome drops the names of files that are not ASCII.
      ...(process.platform === "linux" && !options.headed && { env: environmentWith({ LC_ALL: "C.UTF-8" }) }),
      waitForInitialPage: false,
      headless: options.headed ? false : isShell(executablePath) ? "shell" : true,
      // Chrome exits when its pipe closes, so none outlives a killed server.
      pipe: true,
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
    browser = await within<Browser, never>(LAUNCH_MS, starting, () =>
      Promise.reject(new Error("no answer in 30 seconds")),
    );
    const control = await takeControl(browser);
    const ended = new AbortController();
    const child = browser.process();
    function end(reason: LegworkError): void {
      ended.abort(reason);
      void kill(child);
    }
    const downloadDir = join(folder, "downloads");
    const gone = AbortSignal.any([ended.signal, control.gone]);
    return { source: "launched", ...control, gone, pid: child?.pid, end, proxy, downloadDir, close };
  } catch (error) {
    giveUp.abort();
    const failure = await launchFailure(executablePath, args, options.headed ?? false, error).catch(() =>
      crashed(`Chrome would not start: ${messageOf(error)}`),
    );
    await close();
    throw failure;
  }
}
