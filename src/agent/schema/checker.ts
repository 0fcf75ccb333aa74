import { join } from "node:path";
import { createPool } from "generic-pool";
import { ownMemoryOf } from "../../base/processes.ts";
import { Slots } from "../../base/slots.ts";
import { MB } from "../../base/units.ts";
import { CHECK_MS, type CheckRequest, type CheckResult, TOO_SLOW } from "./protocol.ts";

const PROGRAM = join(import.meta.dir, "checker-process.ts");
const MOST_PROCESSES = 3;
const IDLE_MS = 60_000;
const MAX_BYTES = 200 * MB;
const LOOK_MS = 50;

/** One process, which answers one question at a time. */
class Checker {
  #heard = Promise.withResolvers<CheckResult>();
  readonly #started = this.#heard.promise;
  readonly #child = Bun.spawn([process.execPath, "--no-env-file", PROGRAM], {
    env: {},
    stdio: ["ignore", "ignore", "ignore"],
    ipc: (reply: CheckResult) => this.#heard.resolve(reply),
    onExit: () => this.#end("The process that applies it has ended. Try again."),
  });
  isAlive = true;

  constructor() {
    this.#child.unref();
  }

  async ask(question: CheckRequest): Promise<CheckResult> {
    const greeting = await this.#started;
    if (!this.isAlive) return greeting;
    this.#heard = Promise.withResolvers();
    this.#child.send(question);
    const watch = setInterval(() => {
      if (ownMemoryOf(this.#child.pid) > MAX_BYTES) this.#end("It took more than 200 MB to apply. Simplify its $refs.");
    }, LOOK_MS);
    const timer = setTimeout(() => this.#end(TOO_SLOW), CHECK_MS);
    return this.#heard.promise.finally(() => {
      clearInterval(watch);
      clearTimeout(timer);
    });
  }

  async close(): Promise<void> {
    this.isAlive = false;
    this.#child.kill("SIGKILL");
  }

  #end(fault: string): void {
    this.#heard.resolve({ fault });
    void this.close();
  }
}

const checkers = createPool<Checker>(
  {
    create: async () => new Checker(),
    destroy: (checker) => checker.close(),
    validate: async (checker) => checker.isAlive,
  },
  {
    max: MOST_PROCESSES,
    testOnBorrow: true,
    fifo: false,
    idleTimeoutMillis: IDLE_MS,
    evictionRunIntervalMillis: IDLE_MS,
  },
);
const turns = new Slots();

/** A tenant has one process at most, so a costly schema holds up only its own runs. */
export async function askChecker(tenantId: string, question: CheckRequest): Promise<CheckResult> {
  using _turn = await turns.take(tenantId, 1);
  return await checkers.use((checker) => checker.ask(question));
}
