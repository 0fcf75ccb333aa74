import { expect, test } from "bun:test";
import { click, decide, done, fill, form, giveUp, input, recipesUnderTest, table } from "./harness.ts";

const { site, run, learn, replay, recipe, calls } = recipesUnderTest();
const object = (properties: Record<string, string>) => ({
  type: "object",
  properties: Object.fromEntries(Object.entries(properties).map(([key, type]) => [key, { type }])),
});

test("values given straight in done are read afresh by their labels", async () => {
  const account = (balance: string, holder: string, limit: string) =>
    `<h1>Account</h1><p>Limit: €${limit}</p><p>Balance: €${balance}</p><dl><dt>Holder</dt><dd>${holder}</dd><dt>Branch</dt><dd>Porto</dd></dl>`;
  const request = { task: "Read the balance and the holder", schema: object({ balance: "number", holder: "string" }) };
  site.pages["/"] = account("1,200.50", "Ana Silva", "1,200.50");
  const first = await learn(request, decide(done({ balance: 1200.5, holder: "Ana Silva" })));
  expect(JSON.stringify(await recipe(first.recipeId))).not.toMatch(/Silva|200\.5/);

  site.pages["/"] = account("7.25", "Rui Costa", "900.00");
  expect((await replay(request)).result).toEqual({ balance: 7.25, holder: "Rui Costa" });
  site.pages["/"] = account("unavailable", "Rui Costa", "900.00");
  expect(await run({ ...request, limits: { modelCalls: 0 } })).toMatchObject({
    result: null,
    error: { code: "not_verified" },
  });
});

test("a cell is found by the row that a var names and its column, wherever they have moved", async () => {
  const request = (id: string) => ({ task: "What is the total of invoice {{id}}?", vars: { id } });
  site.pages["/"] = table(["Invoice", "Paid", "Total"], ["INV-1", "€5.00", "€9.00"], ["INV-2", "€41.20", "€41.20"]);
  await learn(request("INV-2"), decide(done("€41.20", "INV-2")));
  site.pages["/"] = table(["Total", "Invoice", "Paid"], ["€3.00", "INV-12", "€0.00"], ["€8.10", "INV-1", "€1.00"]);
  expect((await replay(request("INV-1"))).result).toBe("€8.10");
});

test("a whole table is read again, with the rows that it has now", async () => {
  const request = {
    task: "List the products with their prices",
    schema: { type: "array", items: object({ name: "string", price: "number" }) },
  };
  site.pages["/"] = table(["Product", "Price"], ["Lamp", "12,50 €"], ["Desk", "80,00 €"]);
  const rows = [
    { name: "Lamp", price: 12.5 },
    { name: "Desk", price: 80 },
  ];
  await learn(request, {
    decision: [decide({ type: "extract" }), decide({ type: "done" })],
    extraction: [{ data: rows }],
  });
  site.pages["/"] = table(["Product", "Price"], ["Sofa", "1.250,00 €"], ["Lamp", "13,00 €"], ["Rug", "7,10 €"]);
  expect((await replay(request)).result).toEqual([
    { name: "Sofa", price: 1250 },
    { name: "Lamp", price: 13 },
    { name: "Rug", price: 7.1 },
  ]);
});

test("a search's page must be about what was asked for", async () => {
  site.pages["/"] = `<form action=/find role=search>${input("Part", "q")}<button>Search</button></form>`;
  site.pages["/find"] = ({ q }) => `<h1>Part ${q === "ZZ-9" ? "AB-1" : q}</h1><p>In stock: ${q.length * 11}</p>`;
  const request = (sku: string) => ({
    task: "How many of {{sku}} do we have?",
    vars: { sku },
    schema: object({ stock: "integer" }),
  });
  await learn(request("AB-1"), decide(fill("Part", "AB-1"), click("Search")), decide(done({ stock: 44 })));
  expect((await replay(request("CD-123"))).result).toEqual({ stock: 66 });
  expect((await run(request("ZZ-9"), decide(giveUp))).error.code).toBe("gave_up");
});

test("a receipt's number is this run's", async () => {
  site.pages["/"] = form(input("Name", "name"));
  const request = (name: string) => ({
    task: "Register {{name}}",
    vars: { name },
    schema: object({ reference: "string", ok: "boolean" }),
  });
  await learn(
    request("Ana"),
    decide(fill("Name", "Ana"), click("Submit")),
    decide(done({ reference: "R-1001", ok: true }, "R-1001")),
  );
  expect(await replay(request("Rui"))).toMatchObject({
    result: { reference: "R-1002", ok: true },
    evidence: ["Reference: R-1002"],
  });
});

test("a sentence of the model's own is replaced by the page's words, read afresh", async () => {
  const request = { task: "Tell me the temperature" };
  site.pages["/"] = "<h1>Weather</h1><p>Temperature: 21 °C</p>";
  await learn(request, decide(done("It is a mild 21 degrees outside", "Temperature: 21 °C")));
  site.pages["/"] = "<h1>Weather</h1><p>Temperature: 4 °C</p>";
  expect((await replay(request)).result).toBe("Temperature: 4 °C");
});

const shop = (...rows: [string, string][]) =>
  table(
    ["Product", "Price", ""],
    ...rows.map(([name, price]) => [
      name,
      price,
      `<form method=post action=/send><button name=item value=${name}>Buy</button></form>`,
    ]),
  );
const buy = (near: string) => decide({ type: "click", target: { name: "Buy", near } });

test.each(["Buy the cheapest product", "Buy something that I can afford"])(
  "an unflagged choice among rows is made again: %s",
  async (task) => {
    site.pages["/"] = shop(["Lamp", "€3"], ["Desk", "€9"]);
    await learn({ task }, buy("Lamp"), decide(done("Bought", "Thank you")));
    site.pages["/"] = shop(["Lamp", "€30"], ["Desk", "€9"]);
    expect(await run({ task }, buy("Desk"))).toMatchObject({
      status: "succeeded",
      via: "recipe",
      usage: { modelCalls: 1 },
    });
    expect(await run({ task, limits: { modelCalls: 0 } })).toMatchObject({
      committed: false,
      error: { code: "model_required" },
    });
    expect(site.received).toEqual([{ item: "Lamp" }, { item: "Desk" }]);
  },
);

test("a row that a var names is replayed, and a row that only resembles it is not touched", async () => {
  const request = (item: string) => ({ task: "Buy the {{item}}", vars: { item } });
  site.pages["/"] = shop(["Lamp", "€3"], ["Desk", "€9"], ["Rug mat", "€1"]);
  await learn(request("Lamp"), buy("Lamp"), decide(done("Bought", "Thank you")));
  await replay(request("Desk"));
  expect((await run(request("Rug"), decide(giveUp))).recipeNote).toContain("another row");
  expect(site.received).toEqual([{ item: "Lamp" }, { item: "Desk" }]);
});

test("a link whose name is data is found by the row that a var names", async () => {
  site.pages["/"] = table(
    ["Name", "Email"],
    ['<a href="/p?n=1">Ana</a>', "a@example.com"],
    ['<a href="/p?n=2">Rui</a>', "r@example.com"],
  );
  site.pages["/p"] = ({ n }) => `<h1>Customer</h1><p>Points: ${n}50</p>`;
  const request = (email: string) => ({ task: "Read the points of {{email}}", vars: { email } });
  await learn(request("a@example.com"), decide(click("Ana")), decide(done("150", "Points: 150")));
  expect((await replay(request("r@example.com"))).result).toBe("250");
});

test.each([
  ["Name the cheapest product", "Lamp"],
  ["Find the price of something for my office", "€3"],
])("a result that the model picked is picked again: %s", async (task, result) => {
  site.pages["/"] = table(["Product", "Price"], ["Lamp", "€3"], ["Desk", "€9"]);
  await learn({ task }, decide(done(result, "Lamp")));
  site.pages["/"] = table(["Product", "Price"], ["Lamp", "€30"], ["Desk", "€9"]);
  expect((await run({ task }, decide(done("Desk", "Desk")))).result).toBe("Desk");
  expect(calls("decision")).toHaveLength(1);
});
