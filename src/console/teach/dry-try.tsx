import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { route } from "../../client/transport.ts";
import { hasEnded } from "../../client/wait.ts";
import { useApi } from "../api.ts";
import { once } from "../once.ts";
import { Outcome } from "../replay/outcome.tsx";
import { Timeline } from "../replay/story.tsx";
import { useRun } from "../replay/use-run.ts";
import { Form } from "../ui/form.tsx";
import { Caption, Card, Problem } from "../ui/layout.tsx";
import { Status } from "../ui/status.tsx";
import { MoreOptions } from "../work/more-options.tsx";
import { ValueFields } from "../work/value-fields.tsx";
import { fieldsOf, type WorkProps } from "../work/work-draft.ts";

function Tried({ id }: { id: string }): ReactNode {
  const story = useRun(id);
  const { run, error } = story;
  if (!run) return <Problem error={error} />;
  return (
    <section aria-label="The dry try" className="grid grid-cols-1 gap-3 border-t pt-3">
      <p className="flex items-center justify-between gap-2">
        <Status status={run.verified === "dry_run" ? "dry run" : run.status} />
        <Link href={route`/runs/${id}`} className="text-accent underline underline-offset-2">
          See each step's screen
        </Link>
      </p>
      {hasEnded(run) ? <Outcome run={run} /> : <Timeline story={story} />}
    </section>
  );
}

export function DryTry(work: WorkProps): ReactNode {
  const { legwork } = useApi();
  const [runId, setRunId] = useState<string>();
  async function start(): Promise<void> {
    const request = { ...fieldsOf(work.draft, false), dryRun: true, screenshots: "all" } as const;
    setRunId((await once("dry try", (options) => legwork.runs.create(request, options))).id);
  }
  return (
    <Card className="grid grid-cols-1 gap-3 p-4">
      <Caption>Try it with other values. It fills everything in, and sends nothing.</Caption>
      <Form submit="Try it dry" onSubmit={start}>
        <ValueFields {...work} hasRows={false} />
        <MoreOptions {...work} />
      </Form>
      {runId && <Tried key={runId} id={runId} />}
    </Card>
  );
}
