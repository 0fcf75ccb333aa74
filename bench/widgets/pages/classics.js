import Tagify from "@yaireo/tagify";
import "@yaireo/tagify/dist/tagify.css";
import Inputmask from "inputmask";
import Pikaday from "pikaday";
import "pikaday/css/pikaday.css";
import SlimSelect from "slim-select";
import "slim-select/styles";
import "trix";
import "trix/dist/trix.css";

const COLOURS = ["Red", "Green", "Blue", "Teal"];
app.style.width = "500px";
app.innerHTML = `<label for="fruit">Fruit</label><select id="fruit"><option>Apple<option>Pineapple<option>Pear</select>
  <label for="paints">Paints</label><select id="paints" multiple>${COLOURS.map((o) => `<option ${/Red|Teal/.test(o) ? "selected" : ""}>${o}</option>`).join("")}</select>
  <p><label for="tags">Tags</label> <input id="tags" value="Red,Teal"></p>
  <p><label>Start <input id="start" readonly></label></p><p><label>Phone <input id="phone"></label></p>
  <label for="letter">Letter</label><trix-editor id="letter"></trix-editor>`;
const [one, several] = [new SlimSelect({ select: fruit }), new SlimSelect({ select: paints })];
const tagify = new Tagify(tags, { whitelist: COLOURS, enforceWhitelist: true, dropdown: { enabled: 0 } });
const picker = new Pikaday({ field: start, defaultDate: new Date(2030, 0, 15), setDefaultDate: true });
Inputmask("(999) 999-9999").mask(phone);
window.state = () => ({
  fruit: one.getSelected()[0], paints: several.getSelected(), tags: tagify.value.map(({ value }) => value),
  start: picker.getDate()?.toLocaleDateString("sv"), phone: phone.inputmask.unmaskedvalue(), letter: letter.editor?.getDocument().toString().trim(),
});
