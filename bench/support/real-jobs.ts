import type { Action, Target } from "../../src/contract/actions.ts";

const click = (name: string, rest: Target = {}): Action => ({ type: "click", target: { name, ...rest } });
const fill = (name: string, value: string, rest: Target = {}): Action => ({
  type: "fill",
  target: { name, ...rest },
  value,
});
const select = (name: string, option: string | string[], rest: Target = {}): Action => ({
  type: "select",
  target: { name, ...rest },
  option,
});
const check = (name: string, rest: Target = {}): Action => ({
  type: "check",
  target: { name, ...rest },
  checked: true,
});
const enter: Action = { type: "press", key: "Enter" };

export const WIKI_TEXT = "====== Café ======\n\n  * one\n  * two  spaces\n\n\tlast line\n";
export const djangoSignIn = [fill("Username", "admin"), fill("Password", "admin"), click("Log in")];

/** One job on each real page, and what its full snapshot must show afterwards. */
export const realJobs: Record<string, { actions: Action[]; shows: (string | RegExp)[] }> = {
  "functions.html": {
    actions: [
      click("sorted()", { nth: 0 }),
      fill("Quick search", "zip", { nth: 0 }),
      enter,
      { type: "wait", text: "Search finished", timeoutMs: 60_000 },
    ],
    shows: ["zipfile"],
  },
  "stdtypes.html": {
    actions: [
      { type: "find", text: "str.removeprefix" },
      click("Mapping Types — dict", { nth: 0 }),
      click("next", { nth: 0 }),
    ],
    shows: ["# Built-in Exceptions"],
  },
  "Swagger UI": {
    actions: [
      click("Find pet by ID"),
      click("Try it out"),
      fill("petId", "42"),
      click("Authorize", { exact: true }),
      fill("Value", "special-key"),
      click("Apply credentials", { near: "api_key" }),
    ],
    shows: ['="42"', "Authorized"],
  },
  "AdminLTE form": {
    actions: [
      select("Minimal", "Texas", { near: "Select2 (Default Theme)" }),
      select("Multiple", ["Alaska", "Delaware"], { near: "Select2 (Bootstrap4 Theme)" }),
      fill("US phone mask", "2025550143"),
      click("calendar", { near: "Date:" }),
      click("16"),
      fill("Date range", "03/01/2031 - 03/09/2031"),
      check("checkbox Primary 2"),
      fill("Email address", "ana@example.test"),
      click("Next"),
    ],
    shows: [
      '="Texas"',
      /Alaska.*Delaware/,
      "(202) 555-0143",
      /"Date:" ="\d\d\/16\/\d{4}"/,
      "03/01/2031 - 03/09/2031",
      /\bchecked\] \[e\d+ checkbox "Primary checkbox"/,
      "File input",
    ],
  },
  "AdminLTE table": {
    actions: [
      click("Next", { nth: 0 }),
      click("3", { near: "Showing 11 to 20" }),
      fill("Search:", "Konq"),
      click("Browser", { nth: 1 }),
      { type: "download", target: { name: "CSV" } },
    ],
    shows: ["Showing 21 to 30 of 57", "filtered from 57"],
  },
  "DokuWiki editor": {
    actions: [fill("wikitext", WIKI_TEXT), fill("Edit summary", "Rewrite"), click("Save")],
    shows: ["# Café"],
  },
  TodoMVC: {
    actions: [
      fill("What needs to be done?", "Milk"),
      enter,
      fill("What needs to be done?", "Bread"),
      enter,
      check("Milk"),
      fill("What needs to be done?", "Eggs"),
      enter,
      click("destroy", { near: "Bread" }),
    ],
    shows: ["1 item left", "Eggs"],
  },
  "Django admin": {
    actions: [
      ...djangoSignIn,
      fill("First name", "Zoë"),
      select("Available user permissions", ["Can view log entry"]),
      click("Choose selected user permissions"),
      click("Choose a Date", { near: "Date joined" }),
      click("Yesterday"),
      click("Save and continue editing"),
    ],
    shows: ["was changed successfully", '="Zoë"', /Chosen user permissions.*Can view log entry/],
  },
  "MUI and Radix": {
    actions: [
      fill("Customer", "Zoë"),
      select("Fruit", "Apple"),
      select("Extras", ["Pear", "Pineapple"]),
      select("City", "Oslo"),
      check("Gift"),
      fill("Boxes", "5"),
      click("Delivery"),
      select("Day", "Friday"),
      check("Ring the bell"),
      select("Priority", "Rush"),
      click("Send"),
      click("Send"),
    ],
    shows: ["Zoë / Apple / Pear,Pineapple / Oslo / true / 5 / Friday / true / true"],
  },
};
