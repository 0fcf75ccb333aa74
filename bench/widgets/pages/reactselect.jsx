import { useState } from "react";
import { createRoot } from "react-dom/client";
import Select from "react-select";

const options = (labels) => labels.map((label) => ({ label, value: label }));
const colours = options(["Red", "Green", "Blue", "Teal"]);
function App() {
  const [fruit, setFruit] = useState(null);
  const [tags, setTags] = useState([colours[0], colours[3]]);
  window.state = () => ({ fruit: fruit?.value, tags: tags.map((tag) => tag.value) });
  return (
    <div style={{ width: 400 }}>
      <div>Fruit</div><Select options={options(["Apple", "Pineapple", "Pear"])} value={fruit} onChange={setFruit} />
      <label htmlFor="tags">Tags</label><Select inputId="tags" isMulti options={colours} value={tags} onChange={setTags} />
    </div>
  );
}
createRoot(document.getElementById("app")).render(<App />);
