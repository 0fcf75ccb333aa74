import type { Log } from "../base/log.ts";
import type { Settings } from "../base/settings.ts";
import type { Legwork } from "../client/index.ts";

/** What only the command line may choose. */
export interface StartOptions {
  log?: Log;
  headed?: boolean;
  /** The debugging address of a running Chrome, to work in instead of the pool's. */
  attach?: string;
  /** With `attach`: a part of the address or title of an open tab to work in. */
  tab?: string;
  /** For one command beside a server that may be running: it leaves that server's key, browsers and runs alone. */
  oneShot?: boolean;
  /** The origin of the sample site, for the console's examples. */
  sampleSite?: string;
}

export interface StartedApp {
  origin: string;
  /** LEGWORK_API_KEY, or the key that this start has made. A key made earlier is known only by its hash. */
  key: string | undefined;
  keyIsNew: boolean;
  /** Lets started runs end, stores the sessions' logins and closes every browser. */
  close(): Promise<void>;
}

export interface SampleSite extends AsyncDisposable {
  url: string;
  received: { intakes: Record<string, string>[] };
}

export interface ModelProbe {
  provider: string;
  model: string;
  ok: boolean;
  message: string;
  /** What runs give it: pages as text, pictures, or both. */
  takes: ("text" | "pictures")[];
}

/** The parts of Legwork that commands use. Each loads when it is called, so `--help` and `--server` start quickly. */
export interface Product {
  version: string;
  startApp(settings: Settings, options?: StartOptions): Promise<StartedApp>;
  startDemoSite(options?: { record: boolean }): SampleSite;
  serveMcpOnStdio(legwork: Legwork): Promise<AsyncDisposable>;
  backUp(settings: Settings, folder: string): Promise<void>;
  restore(settings: Settings, folder: string): Promise<void>;
  /** Throws if a server is using the data folder. */
  rotateSecret(settings: Settings, options: { lost: boolean }): Promise<number>;
  findChrome(chromePath?: string): string | undefined;
  /** Applies the proxy and the private authorities to this process's own requests. */
  configureOwnCalls(settings: Settings): void;
  /** Sentences that say where pages' text will go. */
  describeDestinations(settings: Settings): Promise<string[]>;
  probeModels(settings: Settings): Promise<ModelProbe[]>;
}
