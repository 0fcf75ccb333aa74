import { useState } from "react";
import { createRoot } from "react-dom/client";
import { Cascader, Checkbox, DateInput, DatePicker, Form, SelectPicker, TagPicker, TreePicker } from "rsuite";
import "rsuite/dist/rsuite-no-reset.min.css";

const node = (label, children) => ({ label, value: label, children });
const flat = (...labels) => labels.map((label) => node(label));
const tree = [node("Europe", [node("France", flat("Lyon", "Nice")), node("Spain", flat("Vigo"))]), node("Asia", [node("Japan", flat("Kobe"))])];
const iso = (date) => (date && !Number.isNaN(+date) ? date.toLocaleDateString("sv") : null);
const Row = ({ id, label, children }) => <Form.Group controlId={id}><Form.Label>{label}</Form.Label>{children}</Form.Group>;

function App() {
  const [form, setForm] = useState({ fruit: "Apple", tags: ["Red", "Teal"], city: null, office: null, due: new Date(2030, 0, 15), born: null, all: null });
  window.state = () => ({ ...form, due: iso(form.due), born: iso(form.born) });
  const set = (key, value) => setForm((old) => ({ ...old, [key]: value }));
  const bind = (key) => ({ id: key, value: form[key], onChange: (value) => set(key, value), style: { width: 300 } });
  return (
    <Form>
      <Row id="fruit" label="Fruit"><SelectPicker data={flat("Apple", "Pineapple", "Pear")} {...bind("fruit")} /></Row>
      <Row id="tags" label="Tags"><TagPicker data={flat("Red", "Green", "Blue", "Teal")} {...bind("tags")} /></Row>
      <Row id="city" label="City"><Cascader data={tree} {...bind("city")} /></Row>
      <Row id="office" label="Office"><TreePicker data={tree} {...bind("office")} /></Row>
      <Row id="due" label="Due"><DatePicker editable={false} {...bind("due")} /></Row>
      <Row id="born" label="Born"><DateInput format="dd.MM.yyyy" {...bind("born")} /></Row>
      <Checkbox indeterminate={form.all === null} checked={form.all === true} onChange={(_, on) => set("all", on)}>All regions</Checkbox>
    </Form>
  );
}
createRoot(document.getElementById("app")).render(<App />);
