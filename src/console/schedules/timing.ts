import type { Schedule } from "../../contract/schedules.ts";

export const PRESETS: Record<string, string> = {
  "0 * * * *": "Every hour",
  "0 9 * * *": "Every day at 9:00",
  "0 9 * * 1-5": "Weekdays at 9:00",
  "0 9 * * 1": "Mondays at 9:00",
  "0 9 1 * *": "The 1st of the month at 9:00",
};

export const UNITS = { day: 86_400_000, hour: 3_600_000, minute: 60_000, second: 1000 };

export function whenOf({ everyMs, cron, timezone }: Schedule): string {
  if (!everyMs) return `${PRESETS[cron ?? ""] ?? cron} (${timezone})`;
  const [unit, ms] = Object.entries(UNITS).find(([, length]) => everyMs % length === 0) ?? ["second", UNITS.second];
  return everyMs === ms ? `Every ${unit}` : `Every ${everyMs / ms} ${unit}s`;
}
