// How a person does each operation of bench/widgets by hand. Where it only reads, they point at what is to be read.
import type { Person } from "../../test/support/person.ts";

const CODE = "function add(a, b) {\n  return a + b;\n}";

const clicks =
  (...places: string[]) =>
  async (person: Person): Promise<void> => {
    for (const place of places) await person.click(place);
  };
const times = (count: number, place: string): string[] => Array(count).fill(place);
const pointsAt = (place: string) => (person: Person) => person.point("value", place);

const replaces = (place: string, text: string) =>
  async function replace(person: Person): Promise<void> {
    await person.click(place, { across: 0.3 });
    await person.press("Control+A");
    await person.paste(text);
  };

const editsCell = (place: string, count: number) =>
  async function edit(person: Person): Promise<void> {
    await person.click(place, { count });
    await person.press("Control+A");
    await person.type("12\n");
  };

const readsFarRow = (cell: string) =>
  async function read(person: Person): Promise<void> {
    await person.scrollTo(`${cell} >> B-4003`, `${cell} >> Part 5`, 300);
    await person.point("value", `${cell} >> B-4003`);
  };

const antd = (text: string): string => `.ant-select-item-option >> ${text}`;
const option = (text: string): string => `[role=option] >> ${text}`;
const colours = ["Red", "Teal", "Green", "Blue"];

export const moves: Record<string, (person: Person) => Promise<unknown>> = {
  async "antd-select-virtual"(person) {
    await person.click("#room");
    await person.scrollTo(antd("Room 137"), antd("Room 3"));
    await person.click(antd("Room 137"));
  },
  "antd-multi-replace": clicks(
    ...times(2, ".ant-select-selection-item-remove"),
    ".ant-select-multiple",
    antd("Green"),
    antd("Blue"),
  ),
  "antd-cascader": clicks("#city", "li >> Europe", "li >> France", "li >> Nice"),
  async "antd-treeselect"(person) {
    await person.click("#office");
    for (const _ of ["Asia", "Japan"]) await person.click(".ant-select-tree-switcher_close", { nth: 1 });
    await person.click(".ant-select-tree-title >> Kobe");
  },
  async "antd-range"(person) {
    await person.click("#stay");
    for (const day of ["2031-03-09", "2031-03-14"]) await person.type(day).then(() => person.press("Enter"));
  },
  async "antd-date"(person) {
    await person.click("#due");
    await person.click(".ant-picker-year-btn");
    const year = Number(await person.read(".ant-picker-decade-btn").then((text) => text.slice(0, 4)));
    for (let decade = year; decade < 2030; decade += 10) await person.click(".ant-picker-header-super-next-btn");
    await clicks("td[title='2031']", ".ant-picker-month-btn, td[title='2031-03']")(person);
    await clicks("td[title='2031-03'], td[title='2031-03-09']", "td[title='2031-03-09'], #done")(person);
  },
  "antd-rate": (person) => person.click(".ant-rate-star", { nth: 3 }),
  "antd-table-clear-all": clicks(...times(2, "thead .ant-checkbox")),
  "element-select": clicks(".el-select", option("Pear")),
  "element-select-seen": pointsAt(".el-select__placeholder span"),
  async "element-multi-replace"(person) {
    await person.click(".el-select", { nth: 1, across: 0.8 });
    await clicks(...colours.map(option))(person);
  },
  async "element-range"(person) {
    await person.click(".el-range-input");
    for (let year = new Date().getFullYear(); year < 2031; year++) await person.click(".is-right .d-arrow-right");
    const month = new Date().getMonth();
    await clicks(...times(Math.abs(month - 2), month > 2 ? ".is-left .arrow-left" : ".is-right .arrow-right"))(person);
    await clicks(".is-left td.available >> 9", ".is-left td.available >> 14")(person);
  },
  "element-slider": async (person) =>
    person.drag(".el-slider__button", await person.pointOf(".el-slider__runway", { across: 0.35 })),
  async "vuetify-select-virtual"(person) {
    await person.click(".v-select .v-field");
    await person.scrollTo(".v-list-item >> Room 137", ".v-list-item >> Room 3");
    await person.click(".v-list-item >> Room 137");
  },
  async "vuetify-multi-replace"(person) {
    await person.click(".v-autocomplete .v-field", { across: 0.8 });
    await clicks(...colours.map((colour) => `.v-list-item >> ${colour}`))(person);
  },
  async "vuetify-otp"(person) {
    await person.click(".v-otp-input .v-field");
    for (const digit of "482913") await person.type(digit);
  },
  "prime-dropdown": clicks(".p-dropdown-trigger", option("Pear")),
  "prime-multi-replace": clicks(".p-multiselect", ...colours.map(option)),
  "prime-currency": (person) => person.fill("#price", "1250.75"),
  "fluent-checkbox": clicks("#offers"),
  "fluent-dropdown": clicks("#fruit", "fluent-option >> Pear"),
  async "shoelace-multi-replace"(person) {
    await person.click("sl-select [part=combobox], .select__combobox", { across: 0.8 });
    await clicks(...colours.map((colour) => `sl-option >> ${colour}`))(person);
  },
  "ionic-select": clicks("ion-select", ".alert-radio-label >> Pear", "button >> OK"),
  "ionic-select-seen": pointsAt(".select-placeholder"),
  "ionic-toggle": clicks("ion-toggle"),
  "ui5-select": clicks("#fruit", "ui5-option >> Plum"),
  async "ui5-multi-replace"(person) {
    await person.click("#tags", { across: 0.97 });
    for (const colour of ["Red", "Green", "Blue"]) await person.click(`ui5-mcb-item[text=${colour}]`, { across: 0.05 });
  },
  "aria-datefield": (person) => person.click("[data-type=month]").then(() => person.type("03092031")),
  "aria-datefield-day": (person) => person.click("[data-type=day]").then(() => person.type("09")),
  "aggrid-edit": editsCell(".ag-cell >> 75", 2),
  "aggrid-far-row": readsFarRow(".ag-cell"),
  async "aggrid-read-sorted"(person) {
    await person.click(".ag-header-cell-text >> Qty");
    await person.point("list", ".ag-cell >> Part 2");
  },
  "handsontable-edit": (person) => person.click("td >> 75").then(() => person.type("12\n")),
  "handsontable-headers-seen": (person) => person.point("list", "td >> Part 2"),
  "tabulator-edit": editsCell(".tabulator-cell >> 75", 1),
  "tabulator-far-row": readsFarRow(".tabulator-cell"),
  async "monaco-one-line"(person) {
    await person.click(".view-line");
    await person.press("Control+A");
    await person.type("let total = 42;");
  },
  "monaco-several-lines": replaces(".view-line", CODE),
  "codemirror-replace": replaces(".cm-line", CODE),
  "codemirror-read-long": pointsAt(".cm-line"),
  "tinymce-replace": (person) => person.fill("#tinymce", "Hello there"),
  "ckeditor-replace": (person) => person.fill(".ck-content", "Hello there\nSecond line"),
  "fullcalendar-event-seen": pointsAt(".fc-event-title"),
  "fullcalendar-move": (person) => person.drag(".fc-event-title", "td[data-date='2031-03-20']"),
  "daypicker-range": clicks("td[data-day='2031-03-09'] button", "td[data-day='2031-03-14'] button"),
  "tel-international": (person) => person.click("#phone").then(() => person.paste("+442079460958")),
  "nouislider-upper": (person) => person.click(".noUi-handle-upper").then(() => person.press("ArrowLeft", "ArrowLeft")),
  "dropzone-upload": (person) =>
    person.click("#drop button").then(() => person.send({ type: "files", files: ["note.txt"] })),
  "survey-dropdown": clicks(".sd-dropdown", option("Pear")),
  "survey-boolean-no": clicks(".sd-boolean__label >> No"),
};
