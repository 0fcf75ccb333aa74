import { type ReactNode, useState } from "react";
import { Link, useLocation } from "wouter";
import type { Job } from "../../../src/client/index.ts";
import { useApi, useList } from "../../../src/console/api.ts";
import { JobStatus } from "../../../src/console/jobs/job-status.tsx";
import { keep, recall } from "../../../src/console/kept.ts";
import { once } from "../../../src/console/once.ts";
import { Button } from "../../../src/console/ui/controls.tsx";
import { Form } from "../../../src/console/ui/form.tsx";
import { Caption, Card, Empty, Pending } from "../../../src/console/ui/layout.tsx";
import { FieldError } from "../../../src/console/ui/problems.ts";
import { Text, Tick } from "../../../src/console/work/bound.tsx";
import { RowsFile } from "../../../src/console/work/rows-file.tsx";
import { ColumnMatches, ModelNeed } from "../../../src/console/work/rows-use.tsx";
import { usePreview } from "../../../src/console/work/use-preview.ts";
import { useWork, WORK_KEEPING } from "../../../src/console/work/use-work.ts";
import { ValueFields } from "../../../src/console/work/value-fields.tsx";
import { draftOfRecipe, EMPTY_WORK, fieldsOf, type WorkDraft } from "../../../src/console/work/work-draft.ts";
import type { Approval } from "../state.ts";
import { useRecipesFor } from "../ui/server.tsx";
import { ApprovalChoice, useApproval } from "../ui/settings.tsx";
import type { InTab } from "./here.ts";

const REFRESH_MS = 2000;

export function RecipesView({ tab }: InTab): ReactNode {
  const [, navigate] = useLocation();
  const { data: recipes, error } = useRecipesFor(tab.site);
  if (!recipes && tab.site) return <Pending error={error} />;
  if (!recipes?.length) {
    return (
      <Empty icon="repeat" title="No recipes for this site">
        Teach one, or give a task in the chat: what works is kept.
      </Empty>
    );
  }
  return (
    <div className="grid grid-cols-1 gap-2 p-3">
      {recipes.map(({ id, task, needsModel }) => (
        <Card key={id} className="grid grid-cols-1 gap-2 p-3">
          <p className="wrap-anywhere line-clamp-4 font-medium">{task}</p>
          <p className="text-muted text-xs">{needsModel ? "It needs a model." : "It replays with no model."}</p>
          <div className="flex gap-2">
            <Button icon="play" onClick={() => navigate(`/recipes/${id}/run`)}>
              Run
            </Button>
            <Button icon="table" onClick={() => navigate(`/recipes/${id}/job`)}>
              Run with a file
            </Button>
          </div>
        </Card>
      ))}
    </div>
  );
}

interface WorkFormProps {
  /** What the form is kept under. */
  name: string;
  initial: WorkDraft;
  hasRows: boolean;
}

/** One run, or with `hasRows` a job. Its rows go one after another, as a person would enter them. */
function WorkForm({ name, initial, hasRows }: WorkFormProps): ReactNode {
  const { runs, jobs } = useApi().legwork;
  const [, navigate] = useLocation();
  const { work, drop } = useWork(name, initial);
  const { draft } = work;
  const reading = usePreview(draft, hasRows);
  // "Never ask" for one file of rows must not become the setting for all that follows.
  const usual = useApproval();
  const [approve = usual, setApprove] = useState<Approval>();

  async function startJob(fields: ReturnType<typeof fieldsOf>): Promise<string> {
    const itemsFile = draft.file;
    if (!itemsFile) throw new FieldError("items", "Choose a file of rows first.");
    const { id } = await once(name, (options) => jobs.create({ ...fields, concurrency: 1, itemsFile }, options));
    keep(
      `job ${id}`,
      { ...draft, ...(draft.dryRun ? { dryRun: false } : { file: undefined, resend: false }) },
      WORK_KEEPING,
    );
    return `/jobs/${id}`;
  }

  async function start(): Promise<void> {
    const fields = { ...fieldsOf(draft, hasRows), approve };
    const place = hasRows
      ? await startJob(fields)
      : await once(name, (options) => runs.create(fields, options)).then(() => "/");
    drop();
    navigate(place);
  }

  return (
    <div className="p-4">
      <Form submit={hasRows ? "Start" : "Run"} onSubmit={start}>
        {draft.recipe ? (
          <div>
            <Caption>Recipe</Caption>
            <p className="wrap-anywhere font-medium">{draft.task}</p>
          </div>
        ) : (
          <Text {...work} of="task" label="Task" rows={3} hint="Write {{column}} for a row's value." />
        )}
        {hasRows && <RowsFile {...work} {...reading} />}
        {reading.preview && <ColumnMatches {...work} preview={reading.preview} />}
        {!draft.recipe && <Text {...work} of="url" label="Start address" placeholder="The page that is open" />}
        <ValueFields {...work} hasRows={hasRows} />
        <ApprovalChoice value={approve} onChange={setApprove} />
        <Tick {...work} of="dryRun" label="Dry run: fill everything in, and send nothing" />
        {reading.preview && <ModelNeed preview={reading.preview} />}
      </Form>
    </div>
  );
}

export function RecipeWork({ tab, id, hasRows }: InTab & { id: string; hasRows: boolean }): ReactNode {
  const { data: recipes, error, isValidating } = useRecipesFor(tab.site);
  const recipe = recipes?.find((each) => each.id === id);
  if (recipe) return <WorkForm name={`${id} ${hasRows}`} initial={draftOfRecipe(recipe)} hasRows={hasRows} />;
  return isValidating || error ? (
    <Pending error={error} />
  ) : (
    <Empty icon="repeat" title="That recipe is not for this site" />
  );
}

/** This tab's jobs, and the form for another. `like` is the job that it starts from. */
export function RowsView({ handOver, like }: InTab & { like?: string }): ReactNode {
  const { items: jobs = [] } = useList<Job>(like ? undefined : "/jobs?limit=20", REFRESH_MS);
  const name = `rows ${like ?? handOver.sessionId}`;
  return (
    <div>
      {jobs.map((job) => (
        <Link
          key={job.id}
          href={`/jobs/${job.id}`}
          className="flex items-center gap-2 border-b px-4 py-2.5 hover:bg-well/50"
        >
          <span className="min-w-0 flex-1 truncate font-medium">{job.fileName ?? job.task}</span>
          <span className="text-muted text-xs tabular-nums">
            {job.counts.succeeded} / {job.counts.total}
          </span>
          <JobStatus job={job} />
        </Link>
      ))}
      <WorkForm key={name} name={name} initial={recall<WorkDraft>(`job ${like}`) ?? EMPTY_WORK} hasRows />
    </div>
  );
}
