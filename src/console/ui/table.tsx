import { Fragment, type ReactNode } from "react";
import type { List } from "../api.ts";
import { Button } from "./controls.tsx";
import { Card, Pending, Problem } from "./layout.tsx";

export interface Column<Row> {
  title: string;
  cell(row: Row): ReactNode;
  /** `main` takes the width that is left; `extra` is dropped from a narrow window. */
  kind?: "main" | "extra";
}

interface TableProps<Row> {
  list: Omit<List<Row>, "reload">;
  keyOf(row: Row): string | number;
  columns: Column<Row>[];
  empty: ReactNode;
  /** What stands under a row, across all columns. */
  below?(row: Row): ReactNode;
}

const KINDS = { main: "w-full max-w-0 min-w-16 truncate", extra: "text-muted max-md:hidden" };
const cellClass = (kind: keyof typeof KINDS | undefined): string =>
  `px-2 first:pl-3 last:pr-3 md:px-4! py-2.5 ${kind ? KINDS[kind] : ""}`;

const Below = ({ span, children }: { span: number; children: ReactNode }): ReactNode =>
  children && (
    <tr>
      <td colSpan={span} className="max-w-0 whitespace-normal px-3 pb-3 md:px-4">
        {children}
      </td>
    </tr>
  );

export function Table<Row>({
  list: { items, error, loadMore },
  keyOf,
  columns,
  empty,
  below,
}: TableProps<Row>): ReactNode {
  if (!items?.length) return <Card>{items && !error ? empty : <Pending error={error} />}</Card>;
  return (
    <>
      <Problem error={error} />
      <Card className="overflow-x-auto">
        <table className="w-full whitespace-nowrap text-left tabular-nums">
          <thead className="text-muted text-xs">
            <tr>
              {columns.map(({ title, kind }) => (
                <th key={title} className={`font-medium ${cellClass(kind)}`}>
                  {title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {items.map((row) => (
              <Fragment key={keyOf(row)}>
                <tr className="border-t hover:bg-well/40">
                  {columns.map(({ title, kind, cell }) => (
                    <td key={title} className={cellClass(kind)}>
                      {cell(row)}
                    </td>
                  ))}
                </tr>
                <Below span={columns.length}>{below?.(row)}</Below>
              </Fragment>
            ))}
          </tbody>
        </table>
      </Card>
      {loadMore && <Button onClick={loadMore}>Show more</Button>}
    </>
  );
}

export const RowLink = ({ href, children }: { href: string; children: ReactNode }): ReactNode => (
  <a href={`#${href}`} className="font-medium underline-offset-2 hover:underline">
    {children}
  </a>
);
