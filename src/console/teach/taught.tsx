// What follows a recording: a dry try and a file, or for a step that was shown anew, the way back to its job.
import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { route } from "../../client/transport.ts";
import type { RecordedRecipe } from "../../contract/recordings.ts";
import { keep } from "../kept.ts";
import { RecipeSteps } from "../recipes/steps.tsx";
import { Button } from "../ui/controls.tsx";
import { DropZone } from "../ui/drop-zone.tsx";
import { Caption, Card, Notice, View } from "../ui/layout.tsx";
import { useWork, WORK_KEEPING } from "../work/use-work.ts";
import { draftOfRecipe, type WorkDraft, workNames } from "../work/work-draft.ts";
import { DryTry } from "./dry-try.tsx";
import type { LessonProps } from "./lesson.ts";

type TaughtProps = LessonProps & { recipe: RecordedRecipe; vars: Record<string, string> };

function Saved({ recipe: { notes, steps, signIn } }: { recipe: RecordedRecipe }): ReactNode {
  return (
    <div className="grid grid-cols-1 gap-2">
      {notes.map((note) => (
        <Notice key={note}>{note}</Notice>
      ))}
      <Card className="px-4">
        {signIn && <p className="border-b py-3 text-muted">It signs in as you did, whenever the site asks.</p>}
        <RecipeSteps steps={steps} />
      </Card>
    </div>
  );
}

/** The recipe's form, with what the person entered. */
function draftOfLesson({ recipe, vars, lesson: { profile = "", uploads } }: TaughtProps): WorkDraft {
  const draft = draftOfRecipe(recipe);
  const entered = Object.entries(vars).map(([name, text]) => [name, { text, secret: false }]);
  // The sign-in's own values are no part of a row.
  const ofSignIn = Object.keys(vars).filter((name) => !workNames(draft).includes(name));
  const values = { ...Object.fromEntries(entered), ...draft.values };
  return { ...draft, profile, uploads, values, extra: [...draft.extra, ...ofSignIn] };
}

export function Taught(props: TaughtProps): ReactNode {
  const { recipe, onEnd } = props;
  const [, navigate] = useLocation();
  const { work, drop } = useWork(`try of ${recipe.id}`, draftOfLesson(props));
  const path = route`/recipes/${recipe.id}`;

  function leave(to: string): void {
    drop();
    onEnd();
    navigate(to);
  }

  function runWith(file: File): void {
    const { draft } = work;
    const forAllRows = Object.entries(draft.values).filter(([name]) => draft.extra.includes(name));
    keep(
      `job ${recipe.id} ${recipe.version}`,
      { ...draft, file, values: Object.fromEntries(forAllRows) },
      WORK_KEEPING,
    );
    leave(`${path}/job`);
  }

  const actions = (
    <>
      <Button onClick={() => leave(path)}>Open the recipe</Button>
      <Button icon="record" onClick={() => leave("/teach")}>
        Teach another
      </Button>
    </>
  );
  return (
    <View title={recipe.task} lead={`Saved as a recipe. ${recipe.summary}`} actions={actions}>
      <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-2 lg:grid-rows-[auto_1fr]">
        <Saved recipe={recipe} />
        <div className="lg:row-span-2">
          <DryTry {...work} />
        </div>
        <Card className="grid grid-cols-1 gap-3 p-4">
          <Caption>Do the other rows</Caption>
          <DropZone label="a file of rows" hint="Excel, CSV or JSON. Its columns are matched next." onFile={runWith} />
        </Card>
      </div>
    </View>
  );
}

export function Mended({
  recipe,
  jobId,
  runId,
  onEnd,
}: TaughtProps & { jobId: string | null; runId: string }): ReactNode {
  const [, navigate] = useLocation();
  function goOn(): void {
    onEnd();
    navigate(jobId ? route`/jobs/${jobId}` : route`/runs/${runId}`);
  }
  const back = (
    <Button look="primary" icon="right" onClick={goOn}>
      Back to the {jobId ? "job" : "run"}
    </Button>
  );
  const lead = `Saved as version ${recipe.version}. A retry will use it.`;
  return (
    <View title={recipe.task} lead={lead} actions={back} narrow>
      <Saved recipe={recipe} />
    </View>
  );
}
