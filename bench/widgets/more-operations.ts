// Two further sets, each on libraries that the earlier ones do not use.
import { check, click, drag, fill, type Operation, read, select } from "./operation.ts";

const CODE = "function add(a, b) {\n  return [a, 'b'];\n}";
const LETTER = "Dear Bo,\n1. Thanks -- it came.";
const DAY = "2031-03-09";
const TAGS = ["Green", "Blue"];

const one = (page: string, what: string, move: Operation["obvious"][number], want: Operation["want"]): Operation => ({
  name: `${page}-${what}`,
  page,
  obvious: [move],
  want,
});

export const secondSet: Operation[] = [
  one("reactselect", "one", select("Fruit", "Apple"), { fruit: "Apple" }),
  one("reactselect", "several", select("Tags", TAGS), { tags: TAGS }),
  one("muix", "date", fill("Due", DAY), { due: DAY }),
  one("muix", "cell", fill({ name: "Qty", near: "Part 3" }, "12"), { qty3: 12 }),
  {
    name: "muix-read-sorted",
    page: "muix",
    obvious: [click("Qty"), read],
    sees: (text, state) =>
      String(text.match(/Part \d/g)) === String(state.order) &&
      !/Part 1[\s\S]*Part 2[\s\S]*Part 3[\s\S]*Part 4/.test(text),
  },
  one("mantine", "several", select("Tags", TAGS), { tags: TAGS }),
  one("mantine", "code", fill("Code", "482913"), { code: "482913" }),
  one("mantine", "date", fill("Due", DAY), { due: DAY }),
  one("calendars", "flatpickr", fill("Start", DAY), { start: DAY }),
  one("calendars", "air", fill("Срок", DAY), { due: DAY }),
  one("calendars", "imask", fill("Born", "1990-04-12"), { born: "1990-04-12" }),
  one("selects", "choices", select("Tags", TAGS), { tags: TAGS }),
  one("selects", "tom", select("Fruit", "Pear"), { fruit: "Pear" }),
  one("selects", "tom-several", select("Paints", TAGS), { paints: TAGS }),
  one("editors", "ace", fill("Query", CODE), { query: CODE }),
  {
    name: "editors-ace-read-long",
    page: "editors",
    obvious: [{ type: "read", target: /textbox/ }],
    sees: (text, state) => text === state.query,
  },
  one("editors", "codemirror5", fill("Script", CODE), { script: CODE }),
  one("editors", "tiptap", fill("Letter", LETTER), { letter: LETTER }),
  one("naive", "cascader", select("City", "Europe / France / Nice"), { city: "Nice" }),
  one("naive", "tree", select("Office", "Kobe"), { office: "Kobe" }),
  one("naive", "date", fill("Due", DAY), { due: DAY }),
  one("quasar", "several", select("Tags", TAGS), { tags: TAGS }),
  one("quasar", "unanswered", check("Member", false), { member: false }),
  one("material", "select", select("Fruit", "Pear"), { fruit: "Pear" }),
  one("material", "checkbox", check("Send me offers", false), { offers: false }),
  one("vaadin", "several", select("Tags", TAGS), { tags: TAGS }),
  one("vaadin", "date", fill("Due", "3/9/2031"), { due: DAY }),
  one("others", "code", fill("Code", "482913"), { code: "482913" }),
  one("others", "cell", fill({ name: "75", near: "Part 3" }, "12"), { qty3: "12" }),
  one("others", "sortable", drag("Ship", "Pick"), { steps: "Ship,Pick,Pack" }),
];

export const thirdSet: Operation[] = [
  one("rsuite", "one", select("Fruit", "Pear"), { fruit: "Pear" }),
  one("rsuite", "several", select("Tags", TAGS), { tags: TAGS }),
  one("rsuite", "cascader", select("City", "Europe / France / Nice"), { city: "Nice" }),
  one("rsuite", "tree", select("Office", "Kobe"), { office: "Kobe" }),
  one("rsuite", "date", fill("Due", DAY), { due: DAY }),
  one("rsuite", "segments", fill("Born", "1990-04-12"), { born: "1990-04-12" }),
  one("rsuite", "mixed", check("All regions", false), { all: false }),
  one("headless", "several", select("Tags", TAGS), { tags: TAGS }),
  one("headless", "combobox", select("Fruit", "Apple"), { fruit: "Apple" }),
  one("arco", "several", select("Tags", TAGS), { tags: TAGS }),
  one("arco", "cascader", select("City", "Europe / France / Nice"), { city: "Nice" }),
  one("arco", "tree", select("Office", "Kobe"), { office: "Kobe" }),
  one("arco", "date", fill("Due", DAY), { due: DAY }),
  one("arco", "code", fill("Code", "482913"), { code: "482913" }),
  one("classics", "slim", select("Fruit", "Pear"), { fruit: "Pear" }),
  one("classics", "slim-several", select("Paints", TAGS), { paints: TAGS }),
  one("classics", "tagify", select("Tags", TAGS), { tags: TAGS }),
  one("classics", "pikaday", fill("Start", DAY), { start: DAY }),
  one("classics", "inputmask", fill("Phone", "4155550123"), { phone: "4155550123" }),
  one("classics", "trix", fill("Letter", LETTER), { letter: LETTER }),
];
