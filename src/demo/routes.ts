import { Hono } from "hono";
import { html } from "hono/html";
import { intakeRoutes } from "./intake.ts";
import { invoiceRoutes } from "./invoices.ts";
import { type Html, page } from "./layout.ts";
import { medicineRoutes } from "./medicines.ts";
import type { Recorder } from "./received.ts";
import { createSignIn } from "./sign-in.ts";

const tile = (href: string, title: string, text: string): Html =>
  html`<section class="card padded"><h2><a href="${href}">${title}</a></h2><p>${text}</p></section>`;

const home = (): Html =>
  page(
    "Care, close to home",
    "A made-up clinic for trying Legwork. Nothing here is real.",
    html`<div class="tiles">
      ${tile("/intake", "Patient intake", "Register before your first visit.")}
      ${tile("/medicines", "Price list", "See what our pharmacy has in stock.")}
      ${tile("/login", "Patient portal", "Sign in to download your invoices.")}
    </div>`,
  );

export function demoRoutes(record: Recorder): Hono {
  const signIn = createSignIn(record);
  return new Hono()
    .get("/", (c) => c.html(home()))
    .route("/", intakeRoutes(record))
    .route("/", signIn.routes)
    .route("/", invoiceRoutes(signIn, record))
    .route("/", medicineRoutes())
    .notFound((c) => c.html(page("Page not found", "There is nothing at this address.", html``), 404));
}
