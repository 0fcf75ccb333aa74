import type { ReactNode } from "react";
import { Link } from "wouter";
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
}

const KINDS = { main: "w-full max-w-0 min-w-36 truncate", extra: "text-muted max-md:hidden" };
const cellClass = (kind: keyof typeof KINDS | undefined): string => `px-4 py-2.5 ${kind ? KINDS[kind] : ""}`;

export function Table<Row>({ list: { items, error, loadMore }, keyOf, columns, empty }: TableProps<Row>): ReactNode {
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
              <tr key={keyOf(row)} className="border-t hover:bg-well/40">
                {columns.map(({ title, kind, cell }) => (
                  <td key={title} className={cellClass(kind)}>
                    {cell(row)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Card>
      {loadMore && <Button onClick={loadMore}>Show more</Button>}
    </>
  );
}

export const RowLink = ({ href, children }: { href: string; children: ReactNode }): ReactNode => (
  <Link href={href} className="font-medium underline-offset-2 hover:underline">
    {children}
  </Link>
);
