import type { ReactNode } from "react";
import { route } from "../../client/transport.ts";
import type { Schedule } from "../../contract/schedules.ts";
import { useApi } from "../api.ts";
import { ActionButton } from "../ui/controls.tsx";
import { DeleteButton } from "../ui/delete-button.tsx";
import type { Trouble } from "../ui/problems.ts";
import { Status } from "../ui/status.tsx";

export const REFRESH_MS = 2000;

/** Why its latest turn did not do the work, if it did not. */
export function troubleOf({ error, lastOutcome }: Schedule): Trouble | undefined {
  if (error || lastOutcome?.status !== "failed") return error ?? undefined;
  return lastOutcome.error ?? { message: "Some of its rows failed last time." };
}

export function ScheduleStatus({ schedule }: { schedule: Schedule }): ReactNode {
  return <Status status={schedule.status === "active" && troubleOf(schedule) ? "failing" : schedule.status} />;
}

interface ControlsProps {
  schedule: Schedule;
  onChanged(): unknown;
  onDeleted(): unknown;
}

export function ScheduleControls({ schedule: { id, status }, onChanged, onDeleted }: ControlsProps): ReactNode {
  const { legwork } = useApi();
  const verb = status === "paused" ? "Resume" : "Pause";
  const toggle = (): Promise<unknown> =>
    legwork.request("POST", route`/schedules/${id}/${verb.toLowerCase()}`).then(() => onChanged());
  return (
    <div className="flex justify-end gap-1">
      <ActionButton action={toggle}>{verb}</ActionButton>
      <DeleteButton what="this schedule" path={route`/schedules/${id}`} onDeleted={onDeleted} />
    </div>
  );
}
