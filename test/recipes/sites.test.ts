import { expect, test } from "bun:test";
import { accounts } from "../../src/demo/accounts.ts";
import { startDemoSite } from "../../src/demo/site.ts";
import { check, click, decide, done, fill, form, giveUp, input, recipesUnderTest, select, table } from "./harness.ts";

const { site, run, learn, replay, model, server } = recipesUnderTest();
const thanked = decide(done("Registered", "Thank you"));

test("a job costs the model calls of its first row", async () => {
  await using clinic = startDemoSite();
  const row = (
    firstName: string,
    lastName: string,
    gender: string,
    allergies: string,
    contactName: string,
    medicalId: string,
  ) => ({
    ...{ firstName, lastName, dateOfBirth: "1990-03-14", medicalId, gender, allergies, contactName },
  });
  const items = [
    row("Ana", "Ana", "Other", "", "Ana", "0001234"),
    row("Zoë", "Submit", "", "Nuts\nDust", "Medical ID", "0001235"),
    row("First name", "O'Neil", "Male", "", "", "0001236"),
    row("李", "明", "Female", "None", "Bo", "0001237"),
  ];
  model.play({
    decision: [
      decide(
        ...[
          fill("First name", "Ana"),
          fill("Last name", "Ana"),
          fill("Date of birth", "1990-03-14"),
          fill("Medical ID", "0001234"),
        ],
        ...[click("Medical information"), select("Gender", "Other"), fill("Allergies", "")],
        ...[click("Emergency contact"), fill("Contact name", "Ana"), click("Submit")],
      ),
      thanked,
    ],
  });
  const job = await server().post("/jobs?wait=true", {
    task: "For each row, register the patient",
    url: `${clinic.url}/intake`,
    items,
  });
  expect(job).toMatchObject({ status: "succeeded", usage: { modelCalls: 3 } });
  const received = clinic.received.intakes.toSorted((a, b) => a.medicalId.localeCompare(b.medicalId));
  expect(received).toMatchObject(items.map((item) => ({ ...item, allergies: item.allergies.replace("\n", "\r\n") })));
});

test("a sign-in by a secret is replayed", async () => {
  await using clinic = startDemoSite();
  const { email, password } = accounts.plain;
  const secrets = { password: { value: password, domains: ["127.0.0.1", "localhost"] } };
  const request = { task: "Sign in as {{email}}", url: `${clinic.url}/login`, vars: { email }, secrets, session: {} };
  await learn(
    request,
    decide(fill("Email", email), fill("Password", "{{password}}"), click("Sign in")),
    decide(done("Signed in", "Sign out")),
  );
  await replay(request);
  expect(clinic.received.signIns).toHaveLength(2);
});

test("a wizard, a form laid out as a table and a script's own submit are replayed", async () => {
  site.pages["/"] = `<form action=/two method=post><table>
    <tr><td><label for=a>Name</label><td><input id=a name=a><td>As in your passport
    <tr><td><label for=b>Town</label><td><input id=b name=b><td>Where you live</table><button>Next</button></form>`;
  site.pages["/two"] =
    `<form onsubmit="event.preventDefault(); fetch('/send', {method: 'POST', body: new URLSearchParams(new FormData(this))})
    .then(() => setTimeout(() => { this.outerHTML = '<p role=status>Saved ' + this.qty.value + ' items on 25 December 2026</p>' }, 200))">
    ${input("Quantity", "qty")}<button>Next</button></form>`;
  const task = "Order for {{name}}, and go on with Next";
  await learn(
    { task, vars: { name: "Ana", city: "Porto", qty: 2 } },
    decide(fill("Name", "Ana"), fill("Town", "Porto"), click("Next"), fill("Quantity", "2"), click("Next"), {
      type: "wait",
      text: "Saved 2 items",
    }),
    decide(done(null, "Saved 2 items on 25 December 2026")),
  );
  const second = await replay({ task, vars: { name: "Rui", city: "Faro", qty: 15 } });
  expect(second.evidence).toEqual(["Saved 15 items on 25 December 2026"]);
  expect(site.received.slice(2)).toEqual([{ a: "Rui", b: "Faro" }, { qty: "15" }]);
});

test("a no that was meant for a box is not taken for a radio's answer", async () => {
  site.pages["/"] =
    form(`<fieldset><legend>Smoker</legend><label><input type=radio name=s value=y> Yes</label><label><input type=radio name=s value=n> No</label></fieldset>
    <label><input type=checkbox name=news> Newsletter</label>`);
  const task = "Register a non-smoker, and tick the newsletter if {{newsletter}} is yes";
  await learn({ task, vars: { newsletter: "no" } }, decide(check("No"), click("Submit")), thanked);
  await replay({ task, vars: { newsletter: "yes" } });
  expect(site.received[1]).toEqual({ s: "n", news: "on" });
});

test.each(["Book the earliest slot", "Book a slot"])(
  "a time that the model picked is picked again: %s",
  async (task) => {
    const slots = (...times: string[]) =>
      form("", times.map((time) => `<button name=at value=${time}>${time}</button>`).join(""));
    site.pages["/"] = slots("10:30", "11:00");
    await learn({ task }, decide(click("10:30")), thanked);
    site.pages["/"] = slots("09:00", "10:30");
    await run({ task }, decide(click("09:00")));
    expect(site.received).toEqual([{ at: "10:30" }, { at: "09:00" }]);
  },
);

test("a task over all rows is not cut down to the rows of its first run", async () => {
  const inbox = (...names: string[]) =>
    form(
      table(["", "From"], ...names.map((name) => [`<input type=checkbox name=${name}>`, name])),
      "<button>Archive</button>",
    );
  const ticks = (...names: string[]) => names.map((name) => check(name));
  site.pages["/"] = inbox("Ana", "Rui");
  await learn({ task: "Archive all messages" }, decide(...ticks("Ana", "Rui"), click("Archive")), thanked);
  site.pages["/"] = inbox("Ana", "Rui", "Eva");
  await run({ task: "Archive all messages" }, decide(...ticks("Ana", "Rui", "Eva"), click("Archive")), thanked);
  expect(Object.keys(site.received[1])).toEqual(["Ana", "Rui", "Eva"]);
});

test("a sentence about a row gives way to that row's cell, not to another row's", async () => {
  const request = (id: string) => ({ task: "Tell me the status of order {{id}}", vars: { id } });
  site.pages["/"] = table(["Order", "Status"], ["A-1", "Shipped"], ["A-2", "Packing"]);
  await learn(request("A-1"), decide(done("It is on its way to you", "Shipped")));
  expect((await replay(request("A-2"))).result).toBe("Packing");
});

test("values are read from the pages and cards that they stood on", async () => {
  const cards = (lamp: number, desk: number) =>
    `<h2>Lamp</h2><p>Stock: ${lamp}</p><h2>Desk</h2><p>Stock: ${desk}</p><p><a href=/terms>Delivery</a></p>`;
  const request = (item: string) => ({ task: "Read the stock of the {{item}} and the delivery fee", vars: { item } });
  Object.assign(site.pages, { "/": cards(14, 27), "/terms": "<h1>Delivery</h1><p>€4.90</p>" });
  await learn(request("Lamp"), decide(click("Delivery")), decide(done({ stock: 14, fee: "€4.90" })));
  Object.assign(site.pages, { "/": cards(3, 8), "/terms": "<h1>Delivery</h1><p>€5.50</p>" });
  expect((await replay(request("Desk"))).result).toEqual({ stock: 8, fee: "€5.50" });
});

test("a row is not taken for the one that it only refers to", async () => {
  const rows = (...pairs: string[][]) =>
    table(
      ["Invoice", "Replaces", ""],
      ...pairs.map(([id, old]) => [
        id,
        old,
        `<form method=post action=/send><button name=id value=${id}>Pay</button></form>`,
      ]),
    );
  const request = (id: string) => ({ task: "Pay invoice {{id}}", vars: { id } });
  site.pages["/"] = rows(["INV-1", ""], ["INV-3", "INV-2"]);
  await learn(request("INV-1"), decide({ type: "click", target: { name: "Pay", near: "INV-1" } }), thanked);
  expect((await run(request("INV-2"), decide(giveUp))).committed).toBe(false);
});
