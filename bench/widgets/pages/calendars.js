import AirDatepicker from "air-datepicker";
import "air-datepicker/air-datepicker.css";
import flatpickr from "flatpickr";
import "flatpickr/dist/flatpickr.css";
import IMask from "imask";

app.innerHTML = `<p><label>Start <input id="start"></label></p><p><label>Срок <input id="due" readonly></label></p>
  <p><label>Born <input id="born" placeholder="DD.MM.YYYY"></label></p>`;
const flat = flatpickr(start, { defaultDate: "2030-01-15", dateFormat: "Y-m-d" });
const air = new AirDatepicker(due, { startDate: new Date(2030, 0, 15), autoClose: true });
const mask = IMask(born, { mask: Date });
const iso = (date) => date?.toLocaleDateString("sv");
window.state = () => ({ start: iso(flat.selectedDates[0]), due: iso(air.selectedDates[0]), born: iso(mask.typedValue) });
