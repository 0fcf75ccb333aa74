import type { ReactNode } from "react";
import type { Recipe } from "../../contract/recipes.ts";
import type { Profile } from "../../contract/sessions.ts";
import { useList } from "../api.ts";
import { Choice } from "../ui/controls.tsx";
import { Field } from "../ui/form.tsx";
import { Text, Tick } from "./bound.tsx";
import { draftOfRecipe, type WorkProps } from "./work-draft.ts";

function SignInSteps(work: WorkProps): ReactNode {
  const { draft, onChange } = work;
  const { items = [] } = useList<Recipe>("/recipes?limit=200");
  const recipes = items.filter(({ id, secrets }) => Object.keys(secrets).length > 0 || id === draft.signInRecipe);
  function choose(id: string): void {
    const recipe = recipes.find((each) => each.id === id);
    const { values = {}, recipeVars = [] } = recipe ? draftOfRecipe(recipe) : {};
    const extra = [...new Set([...draft.extra, ...Object.keys(values), ...recipeVars])];
    onChange({ signInRecipe: id, values: { ...values, ...draft.values }, extra });
  }
  return (
    <div className="grid gap-4 border-l-2 pl-3">
      <Text {...work} of="signInUrl" name="signIn.url" label="Sign-in page" placeholder="https://" />
      {recipes.length > 0 && (
        <Field label="Sign in by" name="signIn.recipe">
          <Choice
            options={[["", "The steps below"], ...recipes.map(({ id, task }) => [id, `The recipe: ${task}`] as const)]}
            value={draft.signInRecipe}
            onChange={choose}
          />
        </Field>
      )}
      {!draft.signInRecipe && (
        <Text
          {...work}
          of="signInTask"
          name="signIn"
          label="How to sign in"
          rows={2}
          hint="Use the page's own words for its fields. The password goes below, never here. {{code.totp}} is a one-time code."
        />
      )}
    </div>
  );
}

export function LoginFields(work: WorkProps): ReactNode {
  const { draft, onChange } = work;
  const { items = [] } = useList<Profile>("/profiles");
  const names = [...new Set(["", draft.profile, ...items.map(({ name }) => name)])];
  const byHand = (
    <a href="#/logins" className="text-accent underline underline-offset-2">
      Make one by signing in by hand
    </a>
  );
  return (
    <>
      <Field label="Saved login" name="session.profile" hint={byHand}>
        <Choice
          options={names.map((name) => [name, name || "None"])}
          value={draft.profile}
          onChange={(profile) => onChange({ profile })}
        />
      </Field>
      <Tick {...work} of="signsIn" label="Sign in first, and again whenever the site asks" />
      {draft.signsIn && <SignInSteps {...work} />}
    </>
  );
}
