import { type ReactNode, useState } from "react";
import { describeDuration, plural } from "../../client/describe.ts";
import { route } from "../../client/transport.ts";
import type { Key, NewKey, UsageReport } from "../../contract/tenants.ts";
import { useApi, useGet } from "../api.ts";
import { ActionButton } from "../ui/controls.tsx";
import { Caption, Card, Fold, Notice, Pending, Problem, Stats, View } from "../ui/layout.tsx";
import { Time } from "../ui/status.tsx";
import { describeBytes, describeCost } from "./amounts.ts";
import { AuditTable } from "./audit-view.tsx";
import { KeyLimitsForm } from "./key-limits.tsx";
import { KeyWork } from "./key-work.tsx";
import { ShownOnce } from "./shown-once.tsx";
import { OPERATOR } from "./use-operator.ts";

const REFRESH_MS = 3000;

interface ActionsProps {
  tenant: Key;
  onRotated(made: NewKey): void;
  onDone(news: string): void;
}

function Actions({ tenant: { id, name, revokedAt }, onRotated, onDone }: ActionsProps): ReactNode {
  const { keys } = useApi().legwork.operator;
  async function stop(): Promise<void> {
    const { runs, jobs, schedules } = await keys.stop(id);
    onDone(`Stopped ${plural(runs, "run")} and ${plural(jobs, "job")}, and paused ${plural(schedules, "schedule")}.`);
  }
  const rotate = (): Promise<void> => keys.rotate(id).then(onRotated);
  const revoke = (): Promise<void> =>
    keys.revoke(id).then(() => onDone("The key no longer works. Its data is still here."));
  const erase = (): Promise<void> =>
    keys.erase(id).then(() => onDone("Its data is deleted. Its usage and audit trail stay."));
  if (revokedAt) {
    return (
      <ActionButton icon="trash" ask={`Delete all that ${name} has stored? This cannot be undone.`} action={erase}>
        Delete its data
      </ActionButton>
    );
  }
  return (
    <>
      <ActionButton icon="stop" ask={`Stop all runs and jobs of ${name}, and pause its schedules?`} action={stop}>
        Stop all work
      </ActionButton>
      {/* Replacing one's own key would sign the console out before the new key was copied. */}
      {id !== OPERATOR && (
        <>
          <ActionButton icon="repeat" ask={`Replace the key of ${name}? The old one ends at once.`} action={rotate}>
            Replace key
          </ActionButton>
          <ActionButton icon="cross" ask={`Revoke the key of ${name}? This cannot be undone.`} action={revoke}>
            Revoke
          </ActionButton>
        </>
      )}
    </>
  );
}

function KeyStats({ tenant: { id, storedBytes } }: { tenant: Key }): ReactNode {
  const { data: usage } = useGet<UsageReport>(route`/keys/${id}/usage`, () => REFRESH_MS);
  const stats = {
    Stored: describeBytes(storedBytes),
    "Runs in 30 days": usage?.runs.toLocaleString() ?? "–",
    "Their time": usage ? describeDuration(usage.runMs) : "–",
    "Model calls": usage?.total.modelCalls.toLocaleString() ?? "–",
    ...(usage?.total.cost !== undefined && { Cost: describeCost(usage.total.cost) }),
  };
  return <Stats stats={stats} />;
}

export function KeyView({ id }: { id: string }): ReactNode {
  const { data: tenant, error, mutate } = useGet<Key>(route`/keys/${id}`, () => REFRESH_MS);
  const [made, setMade] = useState<NewKey>();
  const [news, setNews] = useState<string>();
  if (!tenant) return <Pending error={error} />;
  function report(text: string): void {
    setNews(text);
    void mutate();
  }
  const lead = (
    <span className="wrap-anywhere">
      {tenant.revokedAt ? "Revoked" : "Made"} <Time at={tenant.revokedAt ?? tenant.createdAt} /> · {id}
    </span>
  );
  return (
    <View title={tenant.name} lead={lead} actions={<Actions tenant={tenant} onRotated={setMade} onDone={report} />}>
      <Problem error={error} />
      {news && <Notice>{news}</Notice>}
      {made && !tenant.revokedAt && (
        <Card className="p-5">
          <ShownOnce made={made} onClose={() => setMade(undefined)} />
        </Card>
      )}
      <KeyStats tenant={tenant} />
      <Fold title="Name and limits">
        <KeyLimitsForm tenant={tenant} onSaved={mutate} />
      </Fold>
      <KeyWork keyId={id} />
      <Caption>Audit trail</Caption>
      <AuditTable keyId={id} />
    </View>
  );
}
