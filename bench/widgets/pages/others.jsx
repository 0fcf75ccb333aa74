import { OTPInput } from "input-otp";
import jspreadsheet from "jspreadsheet-ce";
import "jspreadsheet-ce/dist/jspreadsheet.css";
import { createRoot } from "react-dom/client";
import Sortable from "sortablejs";
import { stock } from "./stock.js";

app.innerHTML = `<p>Code</p><div id="otp"></div><div id="sheet"></div>
  <ul id="steps">${["Pick", "Pack", "Ship"].map((step) => `<li data-id="${step}" style="padding:8px">${step}</li>`).join("")}</ul>`;
let code = "";
const slot = ({ char }, at) => <span key={at} style={{ display: "inline-block", width: 30, height: 30, border: "1px solid" }}>{char}</span>;
createRoot(otp).render(<OTPInput maxLength={6} onChange={(value) => (code = value)} render={({ slots }) => slots.map(slot)} />);
const columns = ["Part", "Bin", "Qty"].map((title) => ({ title, width: 120 }));
const sheets = jspreadsheet(sheet, { worksheets: [{ data: stock(6).map(Object.values), columns }] });
const list = new Sortable(steps);
window.state = () => sheets[0] && { code, qty3: String(sheets[0].getValueFromCoords(2, 2)), steps: list.toArray().join() };
