import { Hono } from "hono";
import { html } from "hono/html";
import { dollars, page } from "./layout.ts";

const PAGE_SIZE = 10;
const NAMES = `Aciclovir Allopurinol Amitriptyline Amlodipine Amoxicillin Aspirin Atenolol Atorvastatin Azithromycin
  Bisoprolol Cefalexin Cetirizine Ciprofloxacin Citalopram Clopidogrel Diclofenac Doxycycline Enalapril Famotidine
  Fluconazole Fluoxetine Furosemide Gabapentin Gliclazide Ibuprofen Lansoprazole Levothyroxine Lisinopril Loratadine
  Losartan Meloxicam Metformin Metoprolol Montelukast Naproxen Omeprazole Pantoprazole Paracetamol Prednisolone
  Propranolol Ramipril Rosuvastatin Sertraline Simvastatin Tamsulosin Valsartan Warfarin`.split(/\s+/);

/** Codes, prices and stock are made up, and the same every time. */
export const medicines = NAMES.map((name, index) => ({
  code: String(17 + index * 23).padStart(5, "0"),
  name,
  cents: 310 + ((index * 937 + 1450) % 4200),
  stock: (index * 53 + 31) % 140,
}));

export function medicineRoutes(): Hono {
  const pages = Math.ceil(medicines.length / PAGE_SIZE);
  return new Hono().get("/medicines", (c) => {
    const current = Number(c.req.query("page") ?? 1);
    if (!Number.isInteger(current) || current < 1 || current > pages) return c.notFound();
    const rows = medicines.slice((current - 1) * PAGE_SIZE, current * PAGE_SIZE).map(
      ({ code, name, cents, stock }) => html`<tr>
        <td>${code}</td><td>${name}</td><td class="number">${dollars(cents)}</td><td class="number">${stock}</td>
      </tr>`,
    );
    return c.html(
      page(
        "Price list",
        `Our pharmacy keeps ${medicines.length} medicines. Prices are for one pack.`,
        html`<div class="card"><table aria-label="Medicines">
          <thead><tr><th>Code</th><th>Medicine</th><th class="number">Price</th><th class="number">In stock</th></tr></thead>
          <tbody>${rows}</tbody>
        </table></div>
        <nav class="pager" aria-label="Pages">
          ${current > 1 && html`<a rel="prev" href="/medicines?page=${current - 1}">Previous</a>`}
          <span>Page ${current} of ${pages}</span>
          ${current < pages && html`<a rel="next" href="/medicines?page=${current + 1}">Next</a>`}
        </nav>`,
      ),
    );
  });
}
