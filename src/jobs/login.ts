import type { Login } from "../agent/host.ts";
import { setbackOf } from "../agent/setbacks/setback.ts";
import { LegworkError } from "../base/errors.ts";
import type { TabStorage } from "../browser/types.ts";
import type { RunRow } from "../store/runs.ts";

const TOTP_STEP_MS = 30_000;

/** A job's `signIn`: done once for all its tabs, and again when the site turns an item away. */
export class JobLogin implements Login {
  form: Login["form"];
  hasLapsed = false;
  /** While true, no item starts. */
  isDue = true;
  /** What the sign-in left in its own tab, and the page on which it ended. */
  storage?: TabStorage;
  landing?: string;
  #signIns = 0;
  #signedInAt = 0;
  #wasLetIn = false;

  constructor(private readonly usesCodes: boolean) {}

  /** Sites take a one-time code only once, so another sign-in must wait for the next. */
  get msUntilFreshCode(): number {
    const nextCodeAt = (Math.floor(this.#signedInAt / TOTP_STEP_MS) + 1) * TOTP_STEP_MS;
    return this.usesCodes && this.form ? Math.max(0, nextCodeAt - Date.now()) : 0;
  }

  /**
   * Throws if no item got in after the sign-in. A site may refuse a password without saying so, and
   * trying again could lock the account.
   */
  guardAccount(): void {
    if (this.#wasLetIn || this.#signIns < (this.form ? 1 : 2)) return;
    const message = "The site asked for the sign-in again straight after it. Check the secrets, and signIn's task.";
    throw new LegworkError("sign_in_failed", message);
  }

  signedIn(landing: string, storage: TabStorage | undefined): void {
    Object.assign(this, { isDue: false, landing, storage });
    this.#signIns++;
    this.#signedInAt = Date.now();
  }

  itemEnded({ error }: RunRow): void {
    const { signedOut } = setbackOf(error);
    this.#wasLetIn ||= signedOut !== "atOnce";
    if (signedOut) Object.assign(this, { isDue: true, hasLapsed: true });
  }
}
