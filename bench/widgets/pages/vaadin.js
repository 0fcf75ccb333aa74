import "@vaadin/date-picker";
import "@vaadin/multi-select-combo-box";

app.innerHTML = `<vaadin-multi-select-combo-box id="tags" label="Tags" style="width:400px"></vaadin-multi-select-combo-box>
  <p><vaadin-date-picker id="due" label="Due"></vaadin-date-picker></p>`;
Object.assign(tags, { items: ["Red", "Green", "Blue", "Teal"], selectedItems: ["Red", "Teal"] });
window.state = () => ({ tags: tags.selectedItems, due: due.value });
