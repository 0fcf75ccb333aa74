import type { Log } from "../base/log.ts";
import type { Settings } from "../base/settings.ts";
import type { Legwork } from "../client/index.ts";

export interface StartOptions {
  log?: Log;
  headed?: boolean;
  attach?: string;
  tab?: string;
  /** For one command beside a server that may be running: it leaves that server's key, browsers and runs alone. */
  oneShot?: boolean;
  /** The origin of the sample site, for the console's examples. */
  sampleSite?: string;
}

export interface StartedApp {
  origin: string;
  key: string | undefined;
  keyIsNew: boolean;
  close(): Promise<void>;
}

export interface SampleSite extends AsyncDisposable {
  url: string;
  received: { intakes: Record<string, string>[] };
}

/** The parts of Legwork that commands use. Each loads when it is called, so `--help` and `--server` start quickly. */
export interface Product {
  version: string;
  startApp(settings: Settings, options?: StartOptions): Promise<StartedApp>;
  startDemoSite(options?: { record: boolean }): SampleSite;
  serveMcpOnStdio(legwork: Legwork): Promise<AsyncDisposable>;
  backUp(settings: Settings, folder: string): Promise<void>;
  restore(settings: Settings, folder: string): Promise<void>;
  findChrome(chromePath?: string): string | undefined;
  probeModels(settings: Settings): Promise<{ provider: string; model: string; ok: boolean; message: string }[]>;
}
