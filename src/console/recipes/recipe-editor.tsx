import type { ReactNode } from "react";
import { recipeSentence } from "../../client/describe.ts";
import { route } from "../../client/transport.ts";
import type { Recipe, RecipeEdit, RecipeStep } from "../../contract/recipes.ts";
import { useApi } from "../api.ts";
import { forget, useKept } from "../kept.ts";
import { Input, TextArea } from "../ui/controls.tsx";
import { Field, Form } from "../ui/form.tsx";
import { Caption, Card } from "../ui/layout.tsx";
import { FieldError } from "../ui/problems.ts";
import { startUrl } from "../work/address.ts";
import { placeholdersIn } from "../work/placeholders.ts";
import { listOf } from "../work/values.ts";
import { isMissing } from "./step-edits.ts";
import { StepsEditor } from "./steps-editor.tsx";

const editsOf = ({ task, url = "", steps, branches = [], evidence, domains }: Recipe) => ({
  task,
  url,
  steps,
  branches,
  evidence: evidence.join("\n"),
  domains: domains.join(", "),
});
type Edits = ReturnType<typeof editsOf>;

/** Each step with the API's name for it, those within groups too. */
function namedSteps(steps: RecipeStep[] = [], list: string): [string, RecipeStep][] {
  return steps.flatMap((step, at): [string, RecipeStep][] => [
    [`${list}[${at}]`, step],
    ...namedSteps(step.steps, `${list}[${at}].steps`),
    ...namedSteps(step.between, `${list}[${at}].between`),
  ]);
}

function editOf(recipe: Recipe, { task, url, steps, branches, evidence, domains }: Edits): RecipeEdit {
  const all = [
    ...namedSteps(steps, "steps"),
    ...branches.flatMap((way, at) => namedSteps(way.steps, `branches[${at}].steps`)),
  ];
  const blanksIn = (step: RecipeStep) => recipeSentence(step).filter((part) => typeof part !== "string");
  const [unfinished] = all.find(([, step]) => blanksIn(step).some(isMissing)) ?? [];
  if (unfinished) throw new FieldError(unfinished, "Fill in the empty box of this step, or remove the step.");

  const made = all.flatMap(([, { read, forEach }]) => read?.as ?? forEach?.as ?? []);
  const isVar = (name: string): boolean =>
    ![...made, ...Object.keys(recipe.secrets)].includes(name.split(".")[0] ?? "");
  const named = placeholdersIn(task, url, ...all.flatMap(([, step]) => blanksIn(step).map(({ text }) => text)));
  return {
    version: recipe.version,
    task,
    url: startUrl(url),
    steps,
    branches: recipe.branches && branches,
    vars: [...new Set([...recipe.vars, ...named.filter(isVar)])],
    ignores: recipe.ignores?.filter((name) => !named.includes(name)),
    evidence: evidence.split("\n").filter((line) => line.trim()),
    domains: listOf(domains),
  };
}

export const editsKey = ({ id, version }: Recipe): string => `edits of ${id} ${version}`;

export function RecipeEditor({ recipe, onClose }: { recipe: Recipe; onClose(saved?: Recipe): void }): ReactNode {
  const { legwork } = useApi();
  const [edits, setEdits] = useKept(editsKey(recipe), editsOf(recipe));
  const bound = (name: "task" | "url" | "evidence" | "domains") => ({
    value: edits[name],
    onChange: ({ target }: { target: { value: string } }) => setEdits({ ...edits, [name]: target.value }),
  });

  function changeSteps(steps: RecipeStep[], removed = Number.POSITIVE_INFINITY): void {
    const branches = edits.branches.map((way) => (way.at > removed ? { ...way, at: way.at - 1 } : way));
    setEdits({ ...edits, steps, branches });
  }

  function close(saved?: Recipe): void {
    forget(editsKey(recipe));
    onClose(saved);
  }

  const save = async (): Promise<void> =>
    close(await legwork.request<Recipe>("PATCH", route`/recipes/${recipe.id}`, editOf(recipe, edits)));
  const ways = edits.branches.map((way, place) => ({ way, place }));
  return (
    <Card className="p-4 md:p-5">
      <Form submit="Save as a new version" onSubmit={save} onCancel={() => close()}>
        <Field label="Task" name="task">
          <TextArea rows={2} autoFocus {...bound("task")} />
        </Field>
        <StepsEditor steps={edits.steps} onChange={changeSteps} />
        {ways.map(({ way, place }) => (
          <div key={place}>
            <Caption>Another way, after step {way.at}</Caption>
            <StepsEditor
              steps={way.steps}
              name={`branches[${place}].steps`}
              onChange={(steps) => setEdits({ ...edits, branches: edits.branches.with(place, { ...way, steps }) })}
            />
          </div>
        ))}
        <Field
          label="Must see at the end"
          name="evidence"
          hint="One text on each line. {{#}} is any number, and {{*}} anything."
        >
          <TextArea rows={2} {...bound("evidence")} />
        </Field>
        <div className="grid gap-4 md:grid-cols-2">
          <Field label="Start address" name="url">
            <Input {...bound("url")} />
          </Field>
          <Field label="Sites that it may open" name="domains">
            <Input {...bound("domains")} />
          </Field>
        </div>
      </Form>
    </Card>
  );
}
