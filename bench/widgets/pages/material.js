import "@material/web/checkbox/checkbox.js";
import "@material/web/select/outlined-select.js";
import "@material/web/select/select-option.js";

app.innerHTML = `<md-outlined-select id="fruit" label="Fruit">
  ${["Apple", "Pear", "Plum"].map((o) => `<md-select-option value="${o}"><div slot="headline">${o}</div></md-select-option>`).join("")}</md-outlined-select>
  <p><label><md-checkbox id="offers" checked></md-checkbox> Send me offers</label></p>`;
window.state = () => ({ fruit: fruit.value, offers: offers.checked });
