import { Input, MantineProvider, MultiSelect, PinInput } from "@mantine/core";
import "@mantine/core/styles.css";
import { DatePickerInput } from "@mantine/dates";
import "@mantine/dates/styles.css";
import { useState } from "react";
import { createRoot } from "react-dom/client";

function App() {
  const [form, setForm] = useState({ tags: ["Red", "Teal"], code: "", due: "2030-01-15" });
  window.state = () => form;
  const bind = (key) => ({ value: form[key], onChange: (value) => setForm((old) => ({ ...old, [key]: value })) });
  return (
    <MantineProvider><div style={{ width: 400 }}>
      <MultiSelect label="Tags" data={["Red", "Green", "Blue", "Teal"]} {...bind("tags")} />
      <Input.Wrapper label="Code"><PinInput length={6} {...bind("code")} /></Input.Wrapper>
      <DatePickerInput label="Due" {...bind("due")} />
    </div></MantineProvider>
  );
}
createRoot(document.getElementById("app")).render(<App />);
