// Learns recipes on Django's admin and DokuWiki, and replays them with other values: bun bench/recipes/real-sites.ts
// The model is scripted and spells every value out. Each site's own storage is the judge.
import { Database } from "bun:sqlite";
import { join } from "node:path";
import { decide, startScriptedModel } from "../../test/support/scripted-model.ts";
import { startServer } from "../../test/support/server.ts";
import { startRealSites } from "../support/real-sites.ts";
import { check, click, done, fill, type Vars } from "./scenario.ts";

interface Trial {
  name: string;
  request: object;
  /** The first is learned from. */
  items: Vars[];
  lesson: object[][];
  isRight(vars: Vars, result: unknown): boolean | Promise<boolean>;
}

using sites = await startRealSites();
await using model = startScriptedModel();
await using server = await startServer(model.env);
const admin = new URL("/admin/", sites.pages["Django admin"]).href;
const wiki = new URL("/doku.php", sites.pages["DokuWiki editor"]).href;

function userNamed(name = ""): unknown {
  using db = new Database(join(sites.wikiPages, "../../../django/db.sqlite3"), { readonly: true });
  return db.query("SELECT first_name, last_name, email, is_staff FROM auth_user WHERE username = ?").get(name);
}

const secrets = { newPassword: { value: "c0rrect-h0rse-9", domains: ["127.0.0.1"] } };
const signIn = [fill("Username", "admin"), fill("Password", "admin"), click("Log in")];
const people = [
  { user: "ana", first: "Ana", last: "Silva", email: "ana@example.com", staff: "yes" },
  { user: "zoe.b", first: "Zoë", last: "Braun", email: "zoe@example.com", staff: "no" },
  { user: "007", first: "Lee", last: "Lee", email: "", staff: "yes" },
  { user: "anabel", first: "Save", last: "", email: "anabel@example.com", staff: "" },
];

const trials: Trial[] = [
  {
    name: "Django: add a user",
    request: { task: 'Log in as "admin" with password "admin", and add the user {{user}}', url: admin, secrets },
    items: people,
    lesson: [
      signIn,
      [click("Add", { near: "Users" })],
      [
        fill("Username", "ana"),
        fill("Password", "{{newPassword}}"),
        fill("Password confirmation", "{{newPassword}}"),
        click("Save"),
      ],
      [
        fill("First name", "Ana"),
        fill("Last name", "Silva"),
        fill("Email address", "ana@example.com"),
        check("Staff status"),
        click("Save"),
      ],
      [done("Added", "The user “ana” was changed successfully.")],
    ],
    isRight: ({ user, first, last, email, staff }) =>
      Bun.deepEquals(userNamed(user), { first_name: first, last_name: last, email, is_staff: Number(staff === "yes") }),
  },
  {
    name: "Django: read a row",
    request: {
      task: 'Log in as "admin" with password "admin", and read the email address of {{user}}',
      url: `${admin}auth/user/`,
    },
    items: [{ user: "zoe.b" }, { user: "ana" }, { user: "anabel" }],
    lesson: [signIn, [done("zoe@example.com", "zoe@example.com")]],
    isRight: ({ user }, result) => result === people.find((person) => person.user === user)?.email,
  },
  {
    name: "DokuWiki: write a page",
    request: { task: "Create the page with the text {{text}}", url: `${wiki}?id={{page}}` },
    items: [
      { page: "first", text: "Minutes of Monday", summary: "new" },
      { page: "notes:second", text: "Café menu, 007", summary: "" },
      { page: "third", text: "Save", summary: "Save" },
    ],
    lesson: [
      [click("Create this page")],
      [
        { type: "fill", target: { field: "wikitext" }, value: "Minutes of Monday" },
        fill("Edit summary", "new"),
        click("Save"),
      ],
      [done("Created", "Last modified")],
    ],
    isRight: async ({ page = "", text }) =>
      (await Bun.file(join(sites.wikiPages, `${page.replace(":", "/")}.txt`))
        .text()
        .catch(() => "")) === text,
  },
];

console.log("| trial | item | via | model calls | ms | right |\n|---|---|---|---|---|---|");
for (const { name, request, items, lesson, isRight } of trials) {
  for (const [index, vars] of items.entries()) {
    model.play(index === 0 ? { decision: lesson.map((actions) => decide(...actions)) } : {});
    const run = await server.run({ ...request, vars, screenshots: "off" });
    const right = run.status === "succeeded" && (await isRight(vars, run.result));
    const ms = Date.parse(run.endedAt) - Date.parse(run.startedAt);
    console.log(`| ${name} | ${index} | ${run.via} | ${run.usage.modelCalls} | ${ms} | ${right ? "yes" : "no"} |`);
    if (right && (index === 0 || run.usage.modelCalls === 0)) continue;
    console.error(
      run.recipeNote,
      run.error,
      JSON.stringify(run.recipeId && (await server.get(`/recipes/${run.recipeId}`))),
    );
    process.exitCode = 1;
    break;
  }
}
