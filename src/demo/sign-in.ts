import { type Context, Hono } from "hono";
import { deleteCookie, getSignedCookie, setSignedCookie } from "hono/cookie";
import { html } from "hono/html";
import { TOTP } from "otpauth";
import { type Account, accounts } from "./accounts.ts";
import { type Html, page } from "./layout.ts";
import type { Recorder } from "./received.ts";

type Stage = "password-ok" | "signed-in";

export interface SignIn {
  routes: Hono;
  accountOf(c: Context): Promise<Account | undefined>;
}

const findAccount = (email: unknown): Account | undefined =>
  Object.values(accounts).find((account) => account.email === email);

const form = (fields: Html, button: string, problem?: string): Html =>
  html`<form class="card padded narrow stack" method="post">
    ${problem && html`<p class="problem" role="alert">${problem}</p>`} ${fields} <button>${button}</button>
  </form>`;

const passwordPage = (problem?: string): Html =>
  page(
    "Patient portal",
    "Billing and records, in one place.",
    form(
      html`<div><label for="email">Email</label><input id="email" name="email" type="email" required></div>
      <div><label for="password">Password</label><input id="password" name="password" type="password" required></div>`,
      "Sign in",
      problem,
    ),
  );

const codePage = (problem?: string): Html =>
  page(
    "Two-step verification",
    "Enter the six digits from your authenticator app.",
    form(
      html`<div><label for="code">Authentication code</label>
        <input id="code" name="code" inputmode="numeric" autocomplete="one-time-code" required></div>`,
      "Verify",
      problem,
    ),
  );

export function createSignIn(record: Recorder): SignIn {
  const cookieKey = crypto.randomUUID();
  const accountAt = async (c: Context, stage: Stage): Promise<Account | undefined> =>
    findAccount(await getSignedCookie(c, cookieKey, stage));

  async function advance(c: Context, { email }: Account, stage: Stage): Promise<Response> {
    await setSignedCookie(c, stage, email, cookieKey, { httpOnly: true, sameSite: "Lax" });
    if (stage === "password-ok") return c.redirect("/login/code", 303);
    record("signIns", email);
    return c.redirect("/invoices", 303);
  }

  const routes = new Hono()
    .get("/login", (c) => c.html(passwordPage()))
    .post("/login", async (c) => {
      const { email, password } = await c.req.parseBody();
      const account = findAccount(email);
      if (!account || account.password !== password) return c.html(passwordPage("Wrong email or password."), 401);
      return advance(c, account, account.totpSeed ? "password-ok" : "signed-in");
    })
    .get("/login/code", (c) => c.html(codePage()))
    .post("/login/code", async (c) => {
      const account = await accountAt(c, "password-ok");
      if (!account) return c.redirect("/login", 303);
      const token = String((await c.req.parseBody()).code);
      if (new TOTP({ secret: account.totpSeed }).validate({ token, window: 1 }) === null) {
        return c.html(codePage("That code is wrong or has expired."), 401);
      }
      deleteCookie(c, "password-ok");
      return advance(c, account, "signed-in");
    })
    .post("/logout", (c) => {
      deleteCookie(c, "signed-in");
      return c.redirect("/login", 303);
    });

  return { routes, accountOf: (c) => accountAt(c, "signed-in") };
}
