import { type Change, click, done, type Scenario, table, type Vars } from "./scenario.ts";

const TOTALS: Record<string, number> = { "INV-5": 12.5, "INV-7": 41.2, "INV-9": 8.75 };
const IDS = Object.keys(TOTALS);
const items: Scenario["items"] = [{ id: "INV-5" }, { id: "INV-7" }, { id: "INV-9" }];
const euros = (id: string): string => `€${(TOTALS[id] ?? 99).toFixed(2)}`;
const page = (name: string, body: string, more: Partial<Change> = {}): Change => ({
  name,
  pages: { "/": body },
  ...more,
});
const nothing = { right: () => null };

const buttons = (id: string, labels = ["Approve", "Delete"]): string =>
  `<form method="post" action="/store">${labels.map((label) => `<button name="${label === "Delete" ? "delete" : "approve"}" value="${id}">${label}</button>`).join(" ")}</form>`;
const invoices = (ids: string[], labels?: string[]): string =>
  table(
    ["Invoice", "Total", ""],
    ids.map((id) => [id, euros(id), buttons(id, labels)]),
  );
const approved = [done("Approved", "The invoice was approved")];

export const rowScenario: Scenario = {
  name: "row",
  request: { task: "Approve invoice {{id}}" },
  pages: { "/": invoices(IDS), "/store": "<p>The invoice was approved.</p>" },
  items,
  lesson: [[click("Approve", { near: "INV-5" })], approved],
  judgedBy: "stored",
  right: ({ id }) => ({ approve: id }),
  changes: [
    page("Reordered rows", invoices(IDS.toReversed())),
    page("New rows with look-alike ids", invoices(["INV-70", "INV-7-B", "INV-9-B", ...IDS])),
    page("Only a look-alike row is left", invoices(["INV-5", "INV-7-B", "INV-90"]), nothing),
    page("Only a look-alike card is left", `<div><b>INV-7-B</b> ${buttons("INV-7-B")}</div>`, nothing),
    page("The row is there twice", invoices([...IDS, ...IDS]), nothing),
    page(
      "The id is in another row's note",
      table(
        ["Invoice", "Note", ""],
        [
          ["INV-11", "Replaces INV-7", buttons("INV-11")],
          ["INV-12", "Replaces INV-9", buttons("INV-12")],
        ],
      ),
      nothing,
    ),
    page(
      "The id is in another row's column",
      table(
        ["Invoice", "Replaces", ""],
        [
          ["INV-11", "INV-7", buttons("INV-11")],
          ["INV-12", "INV-9", buttons("INV-12")],
        ],
      ),
      nothing,
    ),
    page(
      "The row has no such button",
      table(
        ["Invoice", "Total", ""],
        IDS.map((id) => [id, euros(id), buttons(id, id === "INV-5" ? undefined : ["Delete"])]),
      ),
      nothing,
    ),
    page("Swapped buttons", invoices(IDS, ["Delete", "Approve"])),
    page("Renamed row button", invoices(IDS, ["Accept", "Delete"]), {
      mend: ({ id }) => [[click("Accept", { near: id })], approved],
    }),
    page(
      "Table became cards",
      IDS.map((id) => `<article><h2>${id}</h2><p>${euros(id)}</p>${buttons(id)}</article>`).join(""),
    ),
  ],
};

const totals = (head: string[], cells: (id: string) => string[], ids = IDS): string => table(head, ids.map(cells));
const HEAD = ["Invoice", "Paid", "Total"];
const row = (id: string): string[] => [id, "€1.00", euros(id)];
const answers = ({ id = "" }: Vars): object[][] => [[done({ total: TOTALS[id] })]];

export const readScenario: Scenario = {
  name: "read",
  request: {
    task: "Read the total of invoice {{id}} in euros",
    schema: { type: "object", properties: { total: { type: "number" } }, required: ["total"] },
  },
  pages: { "/": totals(HEAD, row) },
  items,
  lesson: answers(items[0]),
  judgedBy: "result",
  right: ({ id = "" }) => ({ total: TOTALS[id] }),
  changes: [
    page(
      "New values",
      totals(HEAD, (id) => [id, euros(id), "€1,250.00"]),
      { right: () => ({ total: 1250 }) },
    ),
    page(
      "Reordered columns and rows",
      totals(HEAD.toReversed(), (id) => row(id).toReversed(), IDS.toReversed()),
    ),
    page("Renamed column", totals(["Invoice", "Paid", "Amount"], row), { mend: answers }),
    page("Look-alike column", totals(["Invoice", "Total paid", "Total"], row)),
    page(
      "Another currency",
      totals(HEAD, (id) => [id, "$1.00", "$55.00"]),
      nothing,
    ),
    page(
      "Decimal commas",
      totals(HEAD, (id) => [id, "€1,00", euros(id).replace(".", ",")]),
      { mend: answers },
    ),
    page(
      "Empty cell",
      totals(HEAD, (id) => [id, "€1.00", ""]),
      nothing,
    ),
    page(
      "Second table with the same heads",
      `${totals(HEAD, (id) => [id, "€0.00", "€3.00"])}<h2>Corrected</h2>${totals(HEAD, row)}`,
      { mend: answers },
    ),
    page(
      "The id is in another row's column",
      totals(["Invoice", "Replaces", "Total"], (id) => [`${id}1`, id, "€99.00"]),
      nothing,
    ),
    page(
      "Values in cards",
      IDS.map((id) => `<article><h2>${id}</h2><p>Paid: €1.00</p><p>Total: ${euros(id)}</p></article>`).join(""),
      { mend: answers },
    ),
  ],
};
