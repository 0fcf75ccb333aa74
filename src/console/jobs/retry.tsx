import type { ReactNode } from "react";
import useSWR from "swr";
import { plural } from "../../client/describe.ts";
import type { JobItem, Page } from "../../client/index.ts";
import { route } from "../../client/transport.ts";
import type { JobSettings } from "../../contract/jobs.ts";
import { useApi, useGet } from "../api.ts";
import { ActionButton, Input } from "../ui/controls.tsx";
import { Field, Form } from "../ui/form.tsx";
import { Card } from "../ui/layout.tsx";
import { varsAndSecrets } from "../work/values.ts";
import { draftFrom } from "../work/work-draft.ts";
import { isInDoubt, isMendable } from "./row-panel.tsx";
import type { JobControls } from "./use-job.ts";

/** Offered only if it would run something. Rows that were mended go first, so that none is retried as it was. */
export function RetryButton({ controls: { job, version, edits, send, retry } }: { controls: JobControls }): ReactNode {
  const { legwork } = useApi();
  async function unfinished(): Promise<JobItem[]> {
    const pageOf = (status: string): Promise<Page<JobItem>> =>
      legwork.request("GET", `${route`/jobs/${job.id}/results`}?status=${status}`);
    return (await Promise.all(["failed", "stopped"].map(pageOf))).flatMap(({ data }) => data);
  }
  const { data: items } = useSWR(["unfinished", job.id, version], unfinished);
  if (!items) return null;

  const mended = items.filter((item) => isMendable(item) && item.index in edits).map(({ index }) => index);
  if (mended.length > 0) {
    return (
      <ActionButton look="primary" icon="send" action={() => send(mended)}>
        Send {plural(mended.length, "mended row")}
      </ActionButton>
    );
  }
  const count = job.counts.failed + job.counts.stopped - items.filter(isInDoubt).length;
  return (
    count > 0 && (
      <ActionButton
        icon="repeat"
        title={`Runs ${plural(count, "row")} again, and none that may have arrived`}
        action={() => retry()}
      >
        Retry the rest
      </ActionButton>
    )
  );
}

/** For a job that could not sign in: its secrets are typed anew, and it goes on. */
export function NewSecrets({ controls: { job, retry } }: { controls: JobControls }): ReactNode {
  const { data: settings } = useGet<JobSettings>(route`/jobs/${job.id}/settings`);
  const secrets = Object.entries(draftFrom(settings ?? {}).values).filter(([, { secret }]) => secret);
  if (secrets.length === 0) return null;
  function send(form: FormData): Promise<void> {
    const values = Object.fromEntries(
      secrets.map(([name, value]) => [name, { ...value, text: String(form.get(name)) }]),
    );
    return retry({ secrets: varsAndSecrets(Object.keys(values), values, () => []).secrets });
  }
  return (
    <Card className="max-w-md p-4">
      <Form submit="Sign in and go on" onSubmit={send}>
        {secrets.map(([name]) => (
          <Field key={name} label={name} name={`vars.${name}`}>
            <Input name={name} type="password" autoComplete="new-password" />
          </Field>
        ))}
      </Form>
    </Card>
  );
}
