import { expect, test } from "bun:test";
import { check, click, decide, done, fill, form, input, recipesUnderTest, select } from "./harness.ts";

const { site, run, learn, replay, recipe, calls } = recipesUnderTest();
const thanked = decide(done("Registered", "Thank you"));
const names = input("First name", "a") + input("Last name", "b");
const radios = (legend: string, name: string, ...labels: string[]) =>
  `<fieldset><legend>${legend}</legend>${labels.map((label) => `<label><input type=radio name=${name} id=${name}${label[0]} value="${label}"> ${label}</label>`).join("")}</fieldset>`;
const box = (label: string, name: string) => `<p><label><input type=checkbox name=${name}> ${label}</label></p>`;
const plans = `<label>Plan <select name=plan><option value="">Choose</option><option>Basic</option><option>Gold</option></select></label>`;

test("a model that spells values out and aims by ref teaches a recipe with vars and names", async () => {
  site.pages["/"] = form(names + input("Born", "born", "type=date") + plans);
  const task = "Register {{first}} {{last}}";
  const ref = (snapshot: string, name: string) => ({
    ref: snapshot.match(new RegExp(`\\[(e\\d+) \\w+ "${name}"`))![1],
  });
  const first = await learn(
    { task, vars: { first: "Ana", last: "Silva", born: "14/03/1990", plan: "gold" } },
    ({ user }) =>
      decide(
        { type: "fill", target: ref(user, "First name"), value: "Ana" },
        { type: "fill", target: ref(user, "Last name"), value: "Silva" },
        fill("Born", "1990-03-14"),
        select("Plan", "Gold"),
        { type: "click", target: ref(user, "Submit") },
      ),
    decide(done("Registered", "Thank you", "R-1001")),
  );
  expect(JSON.stringify(await recipe(first.recipeId))).not.toMatch(/Ana|Silva|1990|Gold|R-1001|"ref"/);

  const second = await replay({ task, vars: { first: "Zoë", last: "{{first}}", born: "2001-02-03", plan: "Basic" } });
  await replay({ task, vars: { first: "Submit", last: "Submit", born: "", plan: "" } });
  expect(second).toMatchObject({ recipeId: first.recipeId, verified: "evidence", committed: true });
  expect(second.result).toBe("Thank you\nReference: R-1002");
  expect(site.received.slice(1)).toEqual([
    { a: "Zoë", b: "{{first}}", born: "2001-02-03", plan: "Basic" },
    { a: "Submit", b: "Submit", born: "", plan: "" },
  ]);
});

test("labels tell equal values apart, and a value that is a piece of a label stays out of it", async () => {
  site.pages["/"] = form(
    input("Family name", "x") + input("Given name", "y") + input("Other details", "z") + input("Note", "n"),
  );
  site.pages["/send"] = ({ y }) => `<h1>Thank you, ${y}</h1><p>Your details were saved.</p>`;
  const task = "Sign this person up";
  await learn(
    { task, vars: { first: "Lee", last: "Lee", other: "details", note: "" } },
    decide(
      fill("Family name", "Lee"),
      fill("Given name", "Lee"),
      fill("Other details", "details"),
      fill("Note", ""),
      click("Submit"),
    ),
    decide(done("Done", "Thank you, Lee", "Your details were saved")),
  );
  await replay({ task, vars: { first: "Bo", last: "Kim", other: "none", note: "Your details were saved" } });
  expect(site.received[1]).toEqual({ x: "Kim", y: "Bo", z: "none", n: "Your details were saved" });
});

test("equal values that nothing tells apart are not guessed at", async () => {
  site.pages["/"] = form(input("From", "x") + input("Until", "y"));
  const task = "Book the room";
  const filling = (a: string, b: string) => decide(fill("From", a), fill("Until", b), click("Submit"));
  await learn({ task, vars: { p: "noon", q: "noon" } }, filling("noon", "noon"), thanked);
  await replay({ task, vars: { p: "dusk", q: "dusk" } });
  const third = await learn({ task, vars: { p: "late", q: "early" } }, filling("early", "late"), thanked);
  expect(third.recipeNote).toContain("holds only while {{q}} is {{p}}");
  await replay({ task, vars: { p: "ten", q: "nine" } });
  expect(site.received.map(({ x, y }) => `${x} ${y}`)).toEqual(["noon noon", "dusk dusk", "early late", "nine ten"]);
});

test("vars choose radios and boxes, also when the first row says no or says yes twice", async () => {
  site.pages["/"] = form(
    radios("Smoker", "smoker", "Yes", "No") +
      radios("Insured", "insured", "Yes", "No") +
      radios("Size", "size", "Small (20 cm)", "Large (30 cm)") +
      box("Send me the newsletter", "news") +
      box("Gift wrap", "gift") +
      box("I accept the terms", "terms"),
  );
  const task = "Send the questionnaire";
  await learn(
    { task, vars: { insured: "yes", smoker: "yes", size: "Small", newsletter: "no", gift: true } },
    decide(
      check("Yes", "Smoker"),
      check("Yes", "Insured"),
      click("Small"),
      click("Gift wrap"),
      check("I accept the terms"),
      click("Submit"),
    ),
    thanked,
  );
  await replay({ task, vars: { insured: false, smoker: "Y", size: "Large", newsletter: "yes", gift: false } });
  await replay({ task, vars: { insured: "yes", smoker: "", size: "Small", newsletter: "", gift: "x" } });
  expect(site.received.slice(1)).toEqual([
    { smoker: "Yes", insured: "No", size: "Large (30 cm)", news: "on", terms: "on" },
    { insured: "Yes", size: "Small (20 cm)", gift: "on", terms: "on" },
  ]);
});

test("a default that the first row happened to want is set for the rows that want another", async () => {
  const sizes = radios("Size", "size", "Small", "Large").replace('value="Small"', 'value="Small" checked');
  const ticked = box("Gift wrap", "gift").replace("name=gift", "name=gift checked");
  site.pages["/"] = form(names + sizes + ticked + plans.replace("<option>Basic", "<option selected>Basic"));
  const task = "Order for {{first}}";
  const vars = { first: "Ana", size: "Small", plan: "Basic", gift: "yes" };
  await learn({ task, vars }, decide(fill("First name", "Ana"), click("Submit")), thanked);
  await replay({ task, vars: { first: "Rui", size: "Large", plan: "Gold", gift: "no" } });
  expect(site.received[1]).toEqual({ a: "Rui", b: "", size: "Large", plan: "Gold" });
});

test("a value that the recipe never uses goes to the model, and the recipe grows", async () => {
  site.pages["/"] = form(names + input("Allergies", "allergies"));
  const task = "Register {{first}} {{last}}";
  const named = [fill("First name", "{{first}}"), fill("Last name", "{{last}}")];
  const first = await learn(
    { task, vars: { first: "A", last: "B", allergies: "" } },
    decide(...named, click("Submit")),
    thanked,
  );
  await replay({ task, vars: { first: "C", last: "D", allergies: "" } });
  const third = await learn(
    { task, vars: { first: "E", last: "F", allergies: "Nuts" } },
    decide(...named, fill("Allergies", "Nuts"), click("Submit")),
    thanked,
  );
  expect(third.recipeNote).toContain("never uses {{allergies}}");
  expect(await recipe(first.recipeId)).toMatchObject({ version: 2 });
  await replay({ task, vars: { first: "G", last: "H", allergies: "Dust" } });
  expect(site.received.map(({ allergies }) => allergies)).toEqual(["", "", "Nuts", "Dust"]);
});

test("a code that stands for a choice gets a recipe for each code", async () => {
  site.pages["/"] = form(radios("Gender", "gender", "Female", "Male"));
  const task = "Send the form";
  await learn({ task, vars: { sex: "F" } }, decide(check("Female"), click("Submit")), thanked);
  await learn({ task, vars: { sex: "M" } }, decide(check("Male"), click("Submit")), thanked);
  await replay({ task, vars: { sex: "F" } });
  await replay({ task, vars: { sex: "M" } });
  expect(site.received.map(({ gender }) => gender)).toEqual(["Female", "Male", "Female", "Male"]);
});

test("joined values are taken apart, and a value from nowhere is asked of the model each time", async () => {
  site.pages["/"] = form(input("Full name", "name") + input("Greeting", "text") + input("Country", "country"));
  const task = "Greet {{first}} {{last}} in Portugal";
  await learn(
    { task, vars: { first: "Ana", last: "Silva" } },
    decide(
      fill("Full name", "Ana Silva"),
      fill("Greeting", "Bom dia, senhora"),
      fill("Country", "Portugal"),
      click("Submit"),
    ),
    thanked,
  );
  const second = await run(
    { task, vars: { first: "Rui", last: "Costa" } },
    decide(fill("Greeting", "Bom dia, senhor")),
  );
  expect(second).toMatchObject({ status: "succeeded", via: "recipe", usage: { modelCalls: 1 } });
  expect(second.recipeNote).toContain("neither the task nor a var");
  expect(site.received[1]).toEqual({ name: "Rui Costa", text: "Bom dia, senhor", country: "Portugal" });
});

test("learn: false neither replays nor saves, and a failed run teaches nothing", async () => {
  site.pages["/"] = form(names);
  const request = { task: "Register {{first}}", vars: { first: "Ana" } };
  const script = [decide(fill("First name", "Ana"), click("Submit")), thanked];
  const claimed = await run(request, decide(done("Registered", "Thank you")));
  expect(claimed).toMatchObject({ status: "failed", recipeId: null });
  expect(await run({ ...request, learn: false }, ...script)).toMatchObject({ status: "succeeded", recipeId: null });
  await learn(request, ...script);
  expect(await run({ ...request, learn: false }, ...script)).toMatchObject({ via: "model", recipeId: null });
  expect(calls("decision")).toHaveLength(2);
});

test("a batch that ends with a bare done costs one decision and the verdict, and its recipe still needs its receipt", async () => {
  site.pages["/"] = form(input("First name", "a"));
  const task = "Register {{first}}";
  const batch = decide(fill("First name", "{{first}}"), click("Submit"), { type: "done" });
  const disagreeing = { decision: [batch, decide({ type: "give_up" })], verdict: [{ ok: false, reason: "No." }] };
  expect((await run({ task, vars: { first: "Al" } }, disagreeing)).status).toBe("failed");

  const learned = await learn({ task, vars: { first: "Ana" } }, batch);
  expect(learned).toMatchObject({ verified: "model", usage: { modelCalls: 2 } });
  expect((await replay({ task, vars: { first: "Bo" } })).verified).toBe("evidence");

  site.pages["/send"] = "<h1>No se ha guardado</h1>";
  expect(await run({ task, vars: { first: "Cy" }, limits: { modelCalls: 0 } })).toMatchObject({ status: "failed" });
});

test("a hash, a record's age and a remark that the page happens to hold cost a replay no model call", async () => {
  const [ages, hashes] = [
    ["under a minute", "about three months"],
    ["b1234e5f67a", "5e8e142393"],
  ];
  const added = () => `Added by Ola ${ages[site.received.length > 1 ? 1 : 0]} ago.`;
  site.pages["/"] = () => `<p>Added by Ola ${ages[site.received.length]} ago.</p>${form(input("Note", "n"))}`;
  site.pages["/send"] = () =>
    `<p>Stored as ${hashes[site.received.length - 1]} for you</p><p>${added()} Updated just now.</p>`;
  const task = "Add the note {{note}}";
  const steps = decide(fill("Note", "{{note}}"), click("Submit"));
  await learn({ task, vars: { note: "Call back" } }, steps, decide(done("Updated", "Stored as")));
  expect((await replay({ task, vars: { note: "Paid" } })).result).toContain("Stored as");
});

test("a download whose evidence was only numbers replays with no model, and gives its file", async () => {
  site.pages["/"] = '<p>(1-15/15)</p><a href="/list.csv">Export</a>';
  site.pages["/list.csv"] = () => new Response("a,b", { headers: { "content-disposition": "attachment" } });
  const task = "Get me the export";
  await learn({ task }, decide({ type: "download", target: { name: "Export" } }), decide(done("Got it", "(1-15/15)")));
  expect((await replay({ task })).result).toMatch(/^list.*\.csv$/);
});
