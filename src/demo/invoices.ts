import { Hono } from "hono";
import { html } from "hono/html";
import type { Account } from "./accounts.ts";
import { CLINIC, dollars, type Html, page } from "./layout.ts";
import { textPdf } from "./pdf.ts";
import type { Recorder } from "./received.ts";
import type { SignIn } from "./sign-in.ts";

export interface Invoice {
  number: string;
  date: string;
  service: string;
  cents: number;
}

/** Newest first, two to a month. */
const CHARGES: [service: string, cents: number][] = [
  ["Prescription renewal", 1800],
  ["Flu vaccination", 3250],
  ["Physiotherapy", 8500],
  ["Blood panel", 14_275],
  ["Consultation", 6000],
  ["Knee X-ray", 21_040],
  ["Allergy test", 9890],
  ["Follow-up visit", 4500],
  ["Annual check-up", 17_500],
  ["Eye exam", 7225],
  ["Travel vaccination", 11_960],
  ["First visit", 9000],
];

/** Dated this month and in the five before it, so that "last month" always has some. */
export function listInvoices(today = new Date()): Invoice[] {
  return CHARGES.map(([service, cents], index) => {
    const monthsAgo = Math.floor(index / 2);
    const usualDay = index % 2 === 0 ? 19 : 4;
    const day = monthsAgo === 0 ? Math.min(usualDay, today.getDate()) : usualDay;
    const date = new Date(Date.UTC(today.getFullYear(), today.getMonth() - monthsAgo, day));
    return { number: `INV-${2052 - index}`, date: date.toISOString().slice(0, 10), service, cents };
  });
}

function invoicesPage(account: Account): Html {
  const rows = listInvoices().map(
    ({ number, date, service, cents }) => html`<tr>
      <td>${number}</td><td>${date}</td><td>${service}</td><td class="number">${dollars(cents)}</td>
      <td><a href="/invoices/${number}.pdf">Download</a></td>
    </tr>`,
  );
  return page(
    "Your invoices",
    `Signed in as ${account.name}.`,
    html`<div class="card"><table>
      <thead><tr><th>Invoice</th><th>Date</th><th>Service</th><th class="number">Total</th><th>PDF</th></tr></thead>
      <tbody>${rows}</tbody>
    </table></div>
    <form method="post" action="/logout"><button>Sign out</button></form>`,
  );
}

export function invoiceRoutes({ accountOf }: SignIn, record: Recorder): Hono {
  return new Hono().get("/invoices/:file?", async (c) => {
    const account = await accountOf(c);
    if (!account) return c.redirect("/login", 303);
    const file = c.req.param("file");
    if (!file) return c.html(invoicesPage(account));
    const invoice = listInvoices().find(({ number }) => file === `${number}.pdf`);
    if (!invoice) return c.notFound();
    record("downloads", invoice.number);
    const pdf = textPdf([
      `Invoice ${invoice.number}`,
      CLINIC,
      `Patient: ${account.name}`,
      `Date: ${invoice.date}`,
      `Service: ${invoice.service}`,
      `Total: ${dollars(invoice.cents)}`,
    ]);
    return c.body(pdf, 200, {
      "content-type": "application/pdf",
      "content-disposition": `attachment; filename="${file}"`,
    });
  });
}
