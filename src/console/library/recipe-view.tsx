import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import { describeAction } from "../../client/describe.ts";
import { route } from "../../client/transport.ts";
import type { Recipe } from "../../contract/recipes.ts";
import { useApi, useGet } from "../api.ts";
import { ActionButton, Button, Field, Form, TextArea } from "../ui/controls.tsx";
import { DeleteButton } from "../ui/delete-button.tsx";
import { Caption, Card, Pending, View } from "../ui/layout.tsx";
import { saveAs } from "../ui/save.ts";
import { Time } from "../ui/status.tsx";

function Overview({ recipe }: { recipe: Recipe }): ReactNode {
  const steps = recipe.steps.map((step, index) => ({ ...step, number: index + 1 }));
  const facts = {
    "Starts at": [recipe.url ?? "The open page"],
    "May open": recipe.domains,
    Vars: recipe.vars,
    Secrets: Object.entries(recipe.secrets).map(([name, domains]) => `${name} on ${domains.join(", ")}`),
    "Must see at the end": recipe.evidence,
    Id: [recipe.id],
  };
  return (
    <div className="grid items-start gap-4 lg:grid-cols-[1fr_23rem]">
      <Card>
        <ol className="divide-y">
          {steps.map(({ number, action, judged, submits }) => (
            <li key={number} className="flex items-baseline gap-3 px-4 py-2.5">
              <span className="w-4 shrink-0 text-right text-muted text-xs tabular-nums">{number}</span>
              <span className="wrap-anywhere flex-1">
                {action ? describeAction(action) : `A model decides: ${judged?.why}`}
              </span>
              {submits && (
                <span className="rounded-full bg-warn/10 px-2 py-0.5 font-medium text-warn text-xs">Submits</span>
              )}
            </li>
          ))}
        </ol>
      </Card>
      <Card className="grid gap-3 p-4">
        {Object.entries(facts).map(([title, values]) => (
          <div key={title}>
            <Caption>{title}</Caption>
            <p className="wrap-anywhere">{values.join(", ") || "None"}</p>
          </div>
        ))}
      </Card>
    </div>
  );
}

export function RecipeView({ id }: { id: string }): ReactNode {
  const { legwork } = useApi();
  const [, navigate] = useLocation();
  const path = route`/recipes/${id}`;
  const { data: recipe, error, mutate } = useGet<Recipe>(path);
  const [editing, setEditing] = useState(false);
  if (!recipe) return <Pending error={error} />;

  async function save(form: FormData): Promise<void> {
    await mutate(await legwork.request<Recipe>("PATCH", path, JSON.parse(String(form.get("json")))));
    setEditing(false);
  }

  async function download(): Promise<void> {
    saveAs(`${id}.json`, JSON.stringify(await legwork.request("GET", `${path}/export`), null, 2));
  }

  const actions = (
    <>
      <Button icon="code" disabled={editing} onClick={() => setEditing(true)}>
        Edit
      </Button>
      <ActionButton icon="download" action={download}>
        Export
      </ActionButton>
      <DeleteButton what="this recipe" path={path} onDeleted={() => navigate("/recipes")} />
    </>
  );
  const lead = (
    <>
      Version {recipe.version}, {recipe.origin} <Time at={recipe.updatedAt} />
    </>
  );
  return (
    <View title={recipe.task} lead={lead} actions={actions}>
      {editing ? (
        <Card className="p-5">
          <Form submit="Save as a new version" onSubmit={save} onCancel={() => setEditing(false)}>
            <Field label="The recipe as JSON">
              <TextArea
                name="json"
                rows={24}
                spellCheck={false}
                className="font-mono text-xs"
                defaultValue={JSON.stringify(recipe, null, 2)}
              />
            </Field>
          </Form>
        </Card>
      ) : (
        <Overview recipe={recipe} />
      )}
    </View>
  );
}
