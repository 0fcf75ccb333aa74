import type { ComponentType, ReactNode } from "react";
import { route } from "../../client/transport.ts";
import type { JobSettings } from "../../contract/jobs.ts";
import type { Recipe } from "../../contract/recipes.ts";
import { useGet } from "../api.ts";
import { Pending } from "../ui/layout.tsx";
import { draftFrom, draftOfRecipe, type WorkDraft } from "./work-draft.ts";

export interface FormStart {
  /** What the form is kept under. */
  name: string;
  initial: WorkDraft;
}

interface PrefilledProps {
  id: string;
  form: ComponentType<FormStart>;
}

/** A form that starts from a recipe. */
export function FromRecipe({ id, form: Form }: PrefilledProps): ReactNode {
  const { data: recipe, error } = useGet<Recipe>(route`/recipes/${id}`);
  if (!recipe) return <Pending error={error} />;
  const name = `${id} ${recipe.version}`;
  return <Form key={name} name={name} initial={draftOfRecipe(recipe)} />;
}

/** A form that starts from an earlier run or job. */
export function FromEarlier({ id, kind, form: Form }: PrefilledProps & { kind: "runs" | "jobs" }): ReactNode {
  const { data: settings, error } = useGet<JobSettings>(route`/${kind}/${id}/settings`);
  if (!settings) return <Pending error={error} />;
  // What follows a job's dry run is the job in earnest.
  const dryRun = kind === "runs" && settings.dryRun;
  return <Form key={id} name={id} initial={draftFrom({ ...settings, dryRun })} />;
}
