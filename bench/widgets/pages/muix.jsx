import { DataGrid, gridSortedRowIdsSelector, useGridApiRef } from "@mui/x-data-grid";
import { DatePicker, LocalizationProvider } from "@mui/x-date-pickers";
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import { stock } from "./stock.js";

const rows = stock(6).map((row) => ({ id: row.part, ...row }));
const columns = [{ field: "part", headerName: "Part" }, { field: "bin", headerName: "Bin" }, { field: "qty", headerName: "Qty", type: "number", editable: true }];
function App() {
  const [due, setDue] = useState(null);
  const grid = useGridApiRef();
  window.state = () => ({ due: due?.format("YYYY-MM-DD"), qty3: grid.current.getRow("Part 3").qty, order: gridSortedRowIdsSelector(grid) });
  return (
    <LocalizationProvider dateAdapter={AdapterDayjs}>
      <DatePicker label="Due" value={due} onChange={setDue} />
      <div style={{ height: 460, width: 600 }}><DataGrid apiRef={grid} rows={rows} columns={columns} /></div>
    </LocalizationProvider>
  );
}
createRoot(document.getElementById("app")).render(<App />);
