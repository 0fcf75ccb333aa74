import { type ReactNode, useState } from "react";
import { Icon, type IconName } from "./icon.tsx";
import { inWords, type Trouble } from "./problems.ts";

export function Brand(): ReactNode {
  return (
    <span className="flex items-center gap-2 font-semibold text-base tracking-tight">
      <img src="/console/logo.svg" alt="" className="size-6" />
      Legwork
    </span>
  );
}

interface ViewProps {
  title: string;
  lead?: ReactNode;
  actions?: ReactNode;
  /** For a form, whose lines should not run across a wide screen. */
  narrow?: boolean;
  children: ReactNode;
}

export function View({ title, lead, actions, narrow, children }: ViewProps): ReactNode {
  return (
    <div className={`mx-auto flex flex-col gap-5 p-4 lg:p-8 ${narrow ? "max-w-4xl" : "max-w-7xl"}`}>
      <div className="flex flex-wrap items-start justify-between gap-3">
        <div className="min-w-0 flex-1 basis-72">
          <h1 className="wrap-anywhere line-clamp-2 font-semibold text-xl tracking-tight" title={title}>
            {title}
          </h1>
          <div className="mt-1 text-muted">{lead}</div>
        </div>
        <div className="flex flex-wrap gap-2">{actions}</div>
      </div>
      {children}
    </div>
  );
}

export function Card({ className = "", children }: { className?: string; children: ReactNode }): ReactNode {
  return <div className={`min-w-0 rounded-xl border bg-panel shadow-xs ${className}`}>{children}</div>;
}

export const Caption = ({ children }: { children: ReactNode }): ReactNode => (
  <h2 className="font-medium text-muted text-xs">{children}</h2>
);

export function Stats({ stats }: { stats: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="grid grid-cols-[repeat(auto-fit,minmax(9rem,1fr))] gap-3">
      {Object.entries(stats).map(([label, value]) => (
        <Card key={label} className="px-4 py-3">
          <dt className="text-muted text-xs">{label}</dt>
          <dd className="mt-0.5 font-semibold text-xl tabular-nums tracking-tight">{value}</dd>
        </Card>
      ))}
    </dl>
  );
}

export function Empty({ icon, title, children }: { icon: IconName; title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="m-auto flex max-w-sm flex-col items-center gap-1 px-4 py-14 text-center">
      <span className="mb-2 rounded-xl border bg-panel p-2.5 text-muted shadow-xs">
        <Icon name={icon} className="size-5" />
      </span>
      <p className="font-medium">{title}</p>
      <p className="text-muted">{children}</p>
    </div>
  );
}

export function Problem({ error }: { error: Trouble | null | undefined }): ReactNode {
  if (!error) return null;
  return (
    <p role="alert" className="wrap-anywhere flex gap-2 whitespace-pre-line rounded-lg bg-bad/10 px-3 py-2 text-bad">
      <Icon name="alert" className="mt-0.5" />
      {inWords(error)}
    </p>
  );
}

export function Notice({ children }: { children: ReactNode }): ReactNode {
  return (
    <p role="status" className="wrap-anywhere flex gap-2 rounded-lg bg-warn/10 px-3 py-2 text-warn">
      <Icon name="alert" className="mt-0.5" />
      <span className="min-w-0">{children}</span>
    </p>
  );
}

/** Names with their values, such as a form's fields. */
export function Pairs({ pairs }: { pairs: [name: string, value: unknown][] }): ReactNode {
  const lines = pairs.map(([name, value], place) => ({ name, value, place }));
  return (
    <dl className="grid grid-cols-[fit-content(40%)_1fr] gap-x-3 gap-y-0.5 text-[13px] empty:hidden">
      {lines.map(({ name, value, place }) => (
        <div key={place} className="contents">
          <dt className="wrap-anywhere text-muted">{name}</dt>
          <dd className="wrap-anywhere whitespace-pre-wrap">{textOfValue(value) || "–"}</dd>
        </div>
      ))}
    </dl>
  );
}

export const textOfValue = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));

/** What few need, folded away. */
export function Fold({ title, open, children }: { title: string; open?: boolean; children: ReactNode }): ReactNode {
  // It only starts open, and is the user's from then on.
  const [startsOpen] = useState(open);
  return (
    <details open={startsOpen} className="min-w-0 rounded-lg border">
      <summary className="rounded-lg px-3 py-2 font-medium">{title}</summary>
      <div className="grid grid-cols-1 gap-4 p-3 pt-1">{children}</div>
    </details>
  );
}

/** Stands in for what has not arrived, or says why it will not. */
export function Pending({ error }: { error: Error | undefined }): ReactNode {
  return (
    <div className="p-4">
      {error ? <Problem error={error} /> : <Icon name="spinner" className="mx-auto my-10 text-muted" />}
    </div>
  );
}

export function Code({ value }: { value: unknown }): ReactNode {
  return (
    <pre className="wrap-anywhere max-h-80 overflow-auto whitespace-pre-wrap rounded-lg bg-well/70 p-3 font-mono text-xs leading-5">
      {typeof value === "string" ? value : JSON.stringify(value, null, 2)}
    </pre>
  );
}
