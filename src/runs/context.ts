import type { Redis } from "ioredis";
import type { Log } from "../base/log.ts";
import type { Settings } from "../base/settings.ts";
import type { Store } from "../store/store.ts";
import type { Bus } from "./events/bus.ts";
import type { Limits } from "./tenants/limits.ts";
import type { Traces } from "./traces/types.ts";

/** What every service in this folder stands on. */
export interface Context {
  settings: Settings;
  log: Log;
  store: Store;
  bus: Bus;
  limits: Limits;
  /** Set if traces are wanted. */
  traces?: Traces;
  /** This process's name among those that share the database. */
  machine: string;
  /** Set when several machines work together. */
  redis?: Redis;
}
