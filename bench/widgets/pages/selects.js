import Choices from "choices.js";
import "choices.js/public/assets/styles/choices.css";
import TomSelect from "tom-select";
import "tom-select/dist/css/tom-select.css";

const colours = ["Red", "Green", "Blue", "Teal"].map((o) => `<option ${/Red|Teal/.test(o) ? "selected" : ""}>${o}</option>`).join("");
app.style.width = "400px";
app.innerHTML = `<label for="tags">Tags</label><select id="tags" multiple>${colours}</select>
  <label for="fruit">Fruit</label><select id="fruit"><option>Apple<option>Pineapple<option>Pear</select>
  <label for="paints">Paints</label><select id="paints" multiple>${colours}</select>`;
const choices = new Choices(tags, { removeItemButton: true });
const [one, several] = [new TomSelect(fruit), new TomSelect(paints, { plugins: ["remove_button"] })];
window.state = () => ({ tags: choices.getValue(true), fruit: one.getValue(), paints: several.getValue() });
