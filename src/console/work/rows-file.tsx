import type { ReactNode } from "react";
import { plural } from "../../client/describe.ts";
import type { JobPreview } from "../../contract/jobs.ts";
import { Choice } from "../ui/controls.tsx";
import { DropZone } from "../ui/drop-zone.tsx";
import { Field, Part } from "../ui/form.tsx";
import { Caption, Notice, Problem, textOfValue } from "../ui/layout.tsx";
import { fieldOf } from "../ui/problems.ts";
import { Tick } from "./bound.tsx";
import type { Reading } from "./use-preview.ts";
import type { WorkProps } from "./work-draft.ts";

const ENCODINGS = [
  ["", "As the file shows"],
  ["utf-8", "Unicode (UTF-8)"],
  ["windows-1252", "Western (windows-1252)"],
  ["windows-1250", "Central European (windows-1250)"],
  ["windows-1251", "Cyrillic (windows-1251)"],
  ["windows-1253", "Greek (windows-1253)"],
  ["windows-1254", "Turkish (windows-1254)"],
  ["windows-1255", "Hebrew (windows-1255)"],
  ["windows-1256", "Arabic (windows-1256)"],
  ["windows-1257", "Baltic (windows-1257)"],
  ["gb18030", "Simplified Chinese (gb18030)"],
  ["big5", "Traditional Chinese (big5)"],
  ["shift_jis", "Japanese (shift_jis)"],
  ["euc-kr", "Korean (euc-kr)"],
  ["macintosh", "Old Mac (macintosh)"],
] as const;
const DATE_ORDERS = [
  ["", "Do not guess"],
  ["dmy", "Day first"],
  ["mdy", "Month first"],
] as const;
const FILE_FIELDS = ["items", "sheet", "encoding", "columns"];

function fateOf({ used, var: name }: JobPreview["columns"][number]): ReactNode {
  if (used) return <span className="font-mono text-good">{`{{${name}}}`}</span>;
  return used === false ? "Not used" : "If needed";
}

/** The first rows as the server has read them, with what becomes of each column. */
export function FirstRows({ preview: { columns, rows, total, model } }: { preview: JobPreview }): ReactNode {
  const shown = rows.map((row, place) => ({ ...row, place }));
  return (
    <div className="grid grid-cols-1 gap-1.5">
      <Caption>
        {total > rows.length ? `The first ${rows.length} of ${plural(total, "row")}` : plural(total, "row")}
      </Caption>
      <div className="overflow-x-auto rounded-lg border">
        <table aria-label="The first rows" className="w-full whitespace-nowrap text-left text-[13px]">
          <thead className="bg-well/50 align-top">
            <tr>
              <th className="px-3 py-1.5 font-medium text-muted">Row</th>
              {columns.map((column) => (
                <th key={column.header} className="px-3 py-1.5 font-medium">
                  {column.header}
                  <span className="block font-normal text-muted text-xs">{model && fateOf(column)}</span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map(({ row, cells, place }) => (
              <tr key={place} className="border-t">
                <td className="px-3 py-1.5 text-muted tabular-nums">{row}</td>
                {columns.map(({ header, used }) => (
                  <td key={header} className={`max-w-64 truncate px-3 py-1.5 ${used === false ? "text-muted" : ""}`}>
                    {textOfValue(cells[header] ?? "")}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </div>
  );
}

function ReadingOptions({ draft, onChange, preview }: WorkProps & { preview: JobPreview }): ReactNode {
  const sheets = preview.sheets.length > 0 ? preview.sheets : [draft.sheet].filter(Boolean);
  const isText = preview.encoding !== null || draft.encoding !== "" || preview.error?.details?.field === "encoding";
  return (
    <div className="grid gap-4 sm:grid-cols-2">
      {sheets.length > 0 && (
        <Field label="Sheet" name="sheet">
          <Choice
            options={sheets.map((name) => [name, name])}
            value={draft.sheet || (preview.sheet ?? "")}
            onChange={(sheet) => onChange({ sheet })}
          />
        </Field>
      )}
      {isText && (
        <Field label="Encoding" name="encoding" hint="Choose one if accents look wrong.">
          <Choice<string> options={ENCODINGS} value={draft.encoding} onChange={(encoding) => onChange({ encoding })} />
        </Field>
      )}
      <Field label="Dates like 03/04/2026" hint="For date fields. Any other field gets the cell as it is.">
        <Choice options={DATE_ORDERS} value={draft.dateOrder} onChange={(dateOrder) => onChange({ dateOrder })} />
      </Field>
    </div>
  );
}

/** A job's file, and how it is read. */
export function RowsFile({ preview, error, ...work }: WorkProps & Reading): ReactNode {
  const { draft, onChange } = work;
  // A column that is missing is asked for where the columns are matched.
  const refusal = preview?.missing.length ? undefined : (error ?? preview?.error);
  const isOfFile = refusal && FILE_FIELDS.includes(fieldOf(refusal) ?? "items");
  function take(file: File): void {
    const isMendedCopy = file.name === draft.file?.name;
    onChange({ file, resend: false, ...(!isMendedCopy && { sheet: "", encoding: "" }) });
  }
  return (
    <>
      <Part name="items">
        <DropZone
          label="a file of rows"
          hint="Excel (.xlsx), CSV, TSV, JSON or JSON Lines"
          file={draft.file}
          onFile={take}
        />
        {draft.file && !preview && !error && (
          <p role="status" className="text-muted">
            Reading the file…
          </p>
        )}
        <div className="in-data-fault:hidden">{isOfFile && <Problem error={refusal} />}</div>
      </Part>
      {preview?.notes.map((note) => (
        <Notice key={note}>{note}</Notice>
      ))}
      {(draft.resend || !!preview?.skipped) && (
        <Tick {...work} of="resend" label="Also send the rows that succeeded or may have arrived, a second time" />
      )}
      {preview && preview.rows.length > 0 && <FirstRows preview={preview} />}
      {preview && <ReadingOptions {...work} preview={preview} />}
    </>
  );
}
