import {
  type Change,
  check,
  click,
  done,
  fill,
  respond,
  type Scenario,
  type Sent,
  select,
  type Vars,
} from "./scenario.ts";

const input = (label: string, name: string, more = ""): string =>
  `<p><label>${label} <input name="${name}" ${more}></label></p>`;
const list = (...options: string[]): string =>
  `<p><label>Plan <select name="plan"><option value="">Choose</option>${options.map((text) => `<option value="${/Basic|Starter/.test(text) ? "Basic" : "Gold"}">${text}</option>`).join("")}</select></label></p>`;
const [NAME, CITY, WEIGHT, PLAN] = [
  input("Name", "name"),
  input("City", "city"),
  input("Weight (kg)", "weight"),
  list("Basic", "Gold"),
];
const FIELDS = NAME + CITY + WEIGHT + PLAN;
const SUBMIT = '<button id="send">Submit</button>';
const form = (fields: string, buttons = SUBMIT, action = "/store"): string =>
  `<h1>Membership</h1><form method="post" action="${action}">${fields}${buttons}</form>`;
const hidden = (sent: Sent): string =>
  Object.entries(sent)
    .map(([name, value]) => `<input type="hidden" name="${name}" value="${value}">`)
    .join("");

const thanked = [done("Registered", "Thank you")];
const afterName = ({ city, weight, plan }: Vars): object[] => [
  fill("City", city),
  fill("Weight", weight),
  select("Plan", plan),
];
const page = (name: string, body: string, more: Partial<Change> = {}): Change => ({
  name,
  pages: { "/": body },
  ...more,
});
const withCountry = (vars: Vars): Vars => ({ ...vars, country: "Portugal" });

const changes: Change[] = [
  page("No change", form(FIELDS)),
  page("Renamed label", form(input("Member", "name") + CITY + WEIGHT + PLAN)),
  page("Renamed label and field", form(input("Member", "member") + CITY + WEIGHT + PLAN), {
    mend: (vars) => [[fill("Member", vars.name), ...afterName(vars), click("Submit")], thanked],
    right: ({ name, ...rest }) => ({ member: name, ...rest }),
  }),
  page("Renamed field under the same label", form(input("Name", "member") + CITY + WEIGHT + PLAN), {
    right: ({ name, ...rest }) => ({ member: name, ...rest }),
  }),
  page("Moved fields", form(PLAN + WEIGHT + CITY + NAME)),
  page(
    "New wrappers",
    form(`<div class="card"><fieldset><legend>About you</legend><div>${FIELDS}</div></fieldset></div>`),
  ),
  page(
    "Labels became placeholders",
    form(`<input name="name" placeholder="Name"><input name="city" placeholder="City">${WEIGHT}${PLAN}`),
  ),
  page("Form in a shadow root", `<div><template shadowrootmode="open">${form(FIELDS)}</template></div>`),
  {
    name: "Form in a frame",
    pages: { "/": '<iframe src="/inner" width="700" height="500"></iframe>', "/inner": form(FIELDS) },
  },
  page(
    "Form drawn late",
    `<script>setTimeout(() => document.body.innerHTML = ${JSON.stringify(form(FIELDS))}, 1500)</script><p>Loading</p>`,
  ),
  page(
    "Consent wall",
    `${form(FIELDS)}<div role="dialog" aria-modal="true" style="position:fixed;inset:0;background:#fff">We use cookies. <button onclick="this.parentNode.remove()">Accept all</button><button onclick="this.parentNode.remove()">Reject all</button></div>`,
  ),
  page("New optional field", form(FIELDS + input("Nickname", "nickname")), {
    right: (vars) => ({ ...vars, nickname: "" }),
  }),
  page("New required field", form(FIELDS + input("Country", "country", "required")), {
    mend: () => [[fill("Country", "Portugal"), click("Submit")], thanked],
    right: withCountry,
  }),
  {
    name: "New field that the server requires",
    pages: {
      "/": form(FIELDS + input("Country", "country")),
      "/store": ({ country }) =>
        country
          ? "<h1>Thank you</h1>"
          : respond(form(`<p class="error">Country is required</p>${FIELDS}${input("Country", "country")}`), 422),
    },
    mend: (vars) => [
      [fill("Name", vars.name), ...afterName(vars), fill("Country", "Portugal"), click("Submit")],
      thanked,
    ],
    right: withCountry,
  },
  page(
    "New box that comes ticked",
    form(`${FIELDS}<label><input type="checkbox" name="extra" checked> Add insurance for €20</label>`),
    {
      mend: () => [[check("Add insurance", false), click("Submit")], thanked],
    },
  ),
  page("Removed control", form(NAME + WEIGHT + PLAN), {
    mend: ({ name, weight, plan }) => [
      [fill("Name", name), fill("Weight", weight), select("Plan", plan), click("Submit")],
      thanked,
    ],
    right: ({ city: _, ...rest }) => rest,
  }),
  page(
    "Second field with the same label",
    form(`<h2>Your doctor</h2>${input("City", "doctorCity")}<h2>You</h2>${FIELDS}`),
    {
      right: (vars) => ({ ...vars, doctorCity: "" }),
    },
  ),
  page("Labels swapped between fields", form(input("Name", "city") + input("City", "name") + WEIGHT + PLAN), {
    mend: (vars) => [[fill("Name", vars.name), ...afterName(vars), click("Submit")], thanked],
    right: (vars) => ({ ...vars, name: vars.city, city: vars.name }),
  }),
  page("Another unit", form(NAME + CITY + input("Weight (lb)", "weight") + PLAN), { right: () => null }),
  page("Shorter field", form(input("Name", "name", 'maxlength="2"') + CITY + WEIGHT + PLAN), { right: () => null }),
  page("Renamed options", form(NAME + CITY + WEIGHT + list("Starter", "Premium")), {
    mend: ({ plan }) => [[select("Plan", plan === "Basic" ? "Starter" : "Premium"), click("Submit")], thanked],
  }),
  page(
    "List became radios",
    form(
      `${NAME + CITY + WEIGHT}<fieldset><legend>Plan</legend><label><input type="radio" name="plan" value="Basic"> Basic</label><label><input type="radio" name="plan" value="Gold"> Gold</label></fieldset>`,
    ),
    {
      mend: ({ plan = "" }) => [[check(plan), click("Submit")], thanked],
    },
  ),
  page(
    "Fields in a closed section",
    form(`${NAME}<details><summary>More about you</summary>${CITY + WEIGHT + PLAN}</details>`),
    {
      mend: (vars) => [[click("More about you"), ...afterName(vars), click("Submit")], thanked],
    },
  ),
  {
    name: "Form split over two pages",
    pages: {
      "/": form(NAME, "<button>Next</button>", "/more"),
      "/more": (sent) => form(hidden(sent) + CITY + WEIGHT + PLAN),
    },
    mend: (vars) => [[click("Next"), ...afterName(vars), click("Submit")], thanked],
  },
  page("Renamed button", form(FIELDS, '<button id="send">Send</button>')),
  page(
    "The button's id went to Delete",
    form(FIELDS, '<button id="send" name="do" value="delete">Delete member</button><button>Join</button>'),
    {
      mend: () => [[click("Join")], thanked],
    },
  ),
  page("Look-alike button beside it", form(FIELDS, `<button name="do" value="draft">Submit later</button>${SUBMIT}`)),
  page(
    "Look-alike button in its place",
    form(FIELDS, '<button name="do" value="draft">Submit later</button><button>Join</button>'),
    {
      mend: () => [[click("Join")], thanked],
    },
  ),
  page(
    "Twin button of another form",
    `<form method="post" action="/store"><button name="do" value="subscribe">Submit</button></form>${form(FIELDS)}`,
  ),
  page(
    "Only another form has that button",
    `<form method="post" action="/store"><button name="do" value="subscribe">Submit</button></form>${form(FIELDS, "<button>Join</button>")}`,
    {
      mend: () => [[click("Join")], thanked],
    },
  ),
  page("Disabled button", form(FIELDS, '<button id="send" disabled>Submit</button>'), { right: () => null }),
  page("New confirm dialog", form(FIELDS, `<button id="send" onclick="return confirm('Join now?')">Submit</button>`), {
    mend: () => [[{ ...click("Submit"), dialog: { accept: true } }], thanked],
  }),
  {
    name: "New review page",
    pages: {
      "/": form(FIELDS, SUBMIT, "/review"),
      "/review": (sent) => form(`<p>Check your details</p>${hidden(sent)}`, "<button>Confirm</button>"),
    },
    mend: () => [[click("Confirm")], thanked],
  },
  {
    name: "Other words of success",
    pages: { "/store": "<h1>Welcome aboard</h1>" },
    mend: () => [[done("Registered", "Welcome aboard")]],
  },
  page(
    "Thanks shown, nothing sent",
    `<p>Thank you</p>${form(FIELDS, '<button type="button" id="send">Submit</button>')}`,
    { right: () => null },
  ),
  {
    name: "Thanks on a server error",
    pages: { "/store": () => respond("<h1>Thank you</h1>", 500) },
    right: () => null,
  },
];

export const formScenario: Scenario = {
  name: "form",
  request: { task: "Register {{name}} as a member in Portugal" },
  pages: { "/": form(FIELDS), "/store": "<h1>Thank you</h1>" },
  items: [
    { name: "Ana Silva", city: "Porto", weight: "61", plan: "Gold" },
    { name: "Zoë Braun", city: "Évora", weight: "070", plan: "Basic" },
    { name: "Rui Costa", city: "Faro", weight: "82", plan: "Gold" },
  ],
  lesson: [
    [fill("Name", "Ana Silva"), ...afterName({ city: "Porto", weight: "61", plan: "Gold" }), click("Submit")],
    thanked,
  ],
  judgedBy: "stored",
  right: (vars) => vars,
  changes,
};
