import { Combobox, ComboboxInput, ComboboxOption, ComboboxOptions, Field, Label, Listbox, ListboxButton, ListboxOption, ListboxOptions } from "@headlessui/react";
import { useState } from "react";
import { createRoot } from "react-dom/client";

const PANEL = { anchor: "bottom start", style: { background: "#fff", border: "1px solid", width: 200 } };

function App() {
  const [tags, setTags] = useState(["Red", "Teal"]);
  const [fruit, setFruit] = useState("Pear");
  const [query, setQuery] = useState("");
  window.state = () => ({ tags, fruit });
  const fruits = ["Pineapple", "Apple", "Pear"].filter((one) => one.toLowerCase().includes(query.toLowerCase()));
  return (
    <>
      <Field><Label>Tags</Label> <Listbox multiple value={tags} onChange={setTags}>
        <ListboxButton>{tags.join(", ") || "None"}</ListboxButton>
        <ListboxOptions {...PANEL}>{["Red", "Green", "Blue", "Teal"].map((one) => <ListboxOption key={one} value={one}>{one}</ListboxOption>)}</ListboxOptions>
      </Listbox></Field>
      <Field><Label>Fruit</Label> <Combobox value={fruit} onChange={setFruit} onClose={() => setQuery("")}>
        <ComboboxInput onChange={(event) => setQuery(event.target.value)} />
        <ComboboxOptions {...PANEL}>{fruits.map((one) => <ComboboxOption key={one} value={one}>{one}</ComboboxOption>)}</ComboboxOptions>
      </Combobox></Field>
    </>
  );
}
createRoot(document.getElementById("app")).render(<App />);
