import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { plural } from "../client/describe.ts";
import type { Health } from "../contract/health.ts";
import { ThemeSwitch } from "./theme.tsx";
import { Button } from "./ui/controls.tsx";
import { Icon, type IconName } from "./ui/icon.tsx";
import { Brand } from "./ui/layout.tsx";
import { useHealth } from "./use-health.ts";

const HEALTH_REFRESH_MS = 4000;
const PLACES: [path: string, label: string, icon: IconName][] = [
  ["/", "Agent", "pointer"],
  ["/teach", "Teach", "record"],
  ["/runs", "Runs", "play"],
  ["/jobs", "Jobs", "table"],
  ["/recipes", "Recipes", "repeat"],
  ["/schedules", "Schedules", "clock"],
  ["/logins", "Logins", "lock"],
  ["/extension", "Extension", "globe"],
  ["/keys", "Keys", "key"],
  ["/usage", "Usage", "chart"],
  ["/audit", "Audit", "check"],
  ["/server", "Server", "server"],
];
const LINK = "flex shrink-0 items-center gap-2.5 rounded-lg px-2.5 py-1.5 font-medium text-muted hover:text-ink";

export function OutageBar(): ReactNode {
  if (!useHealth().error) return null;
  return (
    <p role="alert" className="flex items-center gap-2 border-b bg-panel px-4 py-2.5 text-bad">
      <Icon name="spinner" />
      Legwork cannot be reached, so what you see may be out of date. Trying again…
    </p>
  );
}

function faultOf({ pool, status, disk }: Health): string | undefined {
  if (pool.launchError) return "Chrome will not start";
  if (status === "down") return "Server down";
  return { ok: undefined, low: "Disk nearly full", full: "Disk full" }[disk];
}

function ServerState(): ReactNode {
  const { data, error } = useHealth(HEALTH_REFRESH_MS);
  if (!data && !error) return null;
  const problem = error ? "Server unreachable" : data && faultOf(data);
  return (
    <div className="px-2.5 text-muted text-xs leading-5 max-lg:hidden" title={error?.message ?? data?.pool.launchError}>
      <p className="flex items-center gap-1.5">
        <span className={`size-1.5 rounded-full ${problem ? "bg-bad" : "bg-good"}`} />
        {problem ?? `${data?.pool.inUse} of ${plural(data?.pool.max ?? 0, "browser")} busy`}
      </p>
      <p className="pl-3">{data?.models.length ? `Models: ${data.models.join(", ")}` : "No model set"}</p>
    </div>
  );
}

export function Navigation({ onSignOut }: { onSignOut(): void }): ReactNode {
  const [location] = useLocation();
  const section = `/${location.split("/")[1]}`;
  return (
    <header className="flex shrink-0 gap-x-3 gap-y-2 p-3 max-lg:flex-wrap max-lg:items-center max-lg:border-b lg:w-48 lg:flex-col lg:gap-y-4 lg:border-r">
      <div className="px-1.5 py-1 max-lg:mr-auto">
        <Brand />
      </div>
      <nav className="flex gap-0.5 p-0.5 max-lg:order-last max-lg:w-full max-lg:flex-wrap lg:flex-1 lg:flex-col">
        {PLACES.map(([path, label, icon]) => (
          <Link
            key={path}
            href={path}
            aria-current={section === path ? "page" : undefined}
            className={`${LINK} aria-[current]:bg-well aria-[current]:text-ink`}
          >
            <Icon name={icon} className="max-sm:hidden" />
            {label}
          </Link>
        ))}
        <a href="/docs" className={LINK}>
          <Icon name="code" className="max-sm:hidden" />
          API reference
        </a>
      </nav>
      <ServerState />
      <div className="flex gap-1">
        <ThemeSwitch />
        <Button look="ghost" icon="exit" title="Sign out" onClick={onSignOut} />
      </div>
    </header>
  );
}
