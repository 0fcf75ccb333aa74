import { html, raw } from "hono/html";
import { style } from "./style.ts";

export type Html = ReturnType<typeof html>;

export const CLINIC = "Alder Street Clinic";

export function page(title: string, lead: string, content: Html): Html {
  return html`<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <link rel="icon" href="data:,">
  <title>${title} · ${CLINIC}</title>
  <style>${raw(style)}</style>
</head>
<body>
  <header>
    <a class="brand" href="/">
      <svg width="24" height="24" aria-hidden="true"><rect width="24" height="24" rx="7" fill="#5fd0b6"/>
        <path d="M12 6v12M6 12h12" stroke="#10403a" stroke-width="3.5" stroke-linecap="round"/></svg>
      ${CLINIC}
    </a>
    <nav><a href="/intake">New patients</a> <a href="/medicines">Pharmacy</a> <a href="/invoices">Billing</a></nav>
  </header>
  <main>
    <h1>${title}</h1>
    <p class="lead">${lead}</p>
    ${content}
  </main>
</body>
</html>`;
}

export const dollars = (cents: number): string => `$${(cents / 100).toFixed(2)}`;
