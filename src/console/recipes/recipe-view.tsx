import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import type { Page } from "../../client/index.ts";
import { route } from "../../client/transport.ts";
import type { Recipe } from "../../contract/recipes.ts";
import { useApi, useGet } from "../api.ts";
import { recall } from "../kept.ts";
import { ActionButton, Button } from "../ui/controls.tsx";
import { DeleteButton } from "../ui/delete-button.tsx";
import { Caption, Card, Notice, Pending, View } from "../ui/layout.tsx";
import { saveAs } from "../ui/save.ts";
import { Time } from "../ui/status.tsx";
import { editsKey, RecipeEditor } from "./recipe-editor.tsx";
import { RecipeSteps } from "./steps.tsx";

function Overview({ recipe }: { recipe: Recipe }): ReactNode {
  const facts = {
    Model: [recipe.summary],
    "Starts at": [recipe.url ?? "The open page"],
    "May open": recipe.domains,
    Values: recipe.vars,
    Secrets: Object.entries(recipe.secrets).map(([name, domains]) => `${name} on ${domains.join(", ")}`),
    "Must see at the end": recipe.evidence,
    Id: [recipe.id],
  };
  const ways = (recipe.branches ?? []).map((way, place) => ({ ...way, place }));
  return (
    <div className="grid items-start gap-4 lg:grid-cols-[1fr_23rem]">
      <Card className="px-4">
        <RecipeSteps steps={recipe.steps} />
        {ways.map(({ at, steps, place }) => (
          <div key={place} className="border-t pt-3">
            <Caption>Another way, after step {at}</Caption>
            <RecipeSteps steps={steps} from={at} />
          </div>
        ))}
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

/** Where several recipes have one task, says which of them that task replays. */
function Copies({ recipe }: { recipe: Recipe }): ReactNode {
  const copies = useGet<Page<Recipe>>(route`/recipes/${recipe.id}/copies`).data?.data ?? [];
  const other = copies.find(({ id }) => id !== recipe.id);
  if (!other) return null;
  const link = (
    <a href={`#/recipes/${other.id}`} className="underline underline-offset-2">
      the copy that was {other.origin} <Time at={other.updatedAt} />
    </a>
  );
  return (
    <Notice>
      This task has {copies.length} recipes.{" "}
      {other === copies[0] ? <>It will run {link}, not this one.</> : <>This one will run, in place of {link}.</>} A job
      or a schedule that was started from a recipe's own page keeps to that recipe.
    </Notice>
  );
}

function Shown({ recipe, onSaved }: { recipe: Recipe; onSaved(saved: Recipe): void }): ReactNode {
  const { legwork } = useApi();
  const [, navigate] = useLocation();
  const [editing, setEditing] = useState(() => recall(editsKey(recipe)) !== undefined);
  const path = route`/recipes/${recipe.id}`;

  async function download(): Promise<void> {
    saveAs(`${recipe.id}.json`, JSON.stringify(await legwork.request("GET", `${path}/export`), null, 2));
  }

  const actions = !editing && (
    <>
      <Button look="primary" icon="play" onClick={() => navigate(`${path}/run`)}>
        Run
      </Button>
      <Button icon="table" onClick={() => navigate(`${path}/job`)}>
        Run with a file
      </Button>
      <Button icon="clock" onClick={() => navigate(`${path}/schedule`)}>
        Schedule
      </Button>
      <Button icon="pencil" onClick={() => setEditing(true)}>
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
      <Copies recipe={recipe} />
      {editing ? (
        <RecipeEditor recipe={recipe} onClose={(saved) => (saved ? onSaved(saved) : setEditing(false))} />
      ) : (
        <Overview recipe={recipe} />
      )}
    </View>
  );
}

export function RecipeView({ id }: { id: string }): ReactNode {
  const { data: recipe, error, mutate } = useGet<Recipe>(route`/recipes/${id}`);
  return recipe ? <Shown key={recipe.version} recipe={recipe} onSaved={mutate} /> : <Pending error={error} />;
}
