import { type ReactNode, useState } from "react";
import type { Recipe } from "../../contract/recipes.ts";
import { useList } from "../api.ts";
import { Button } from "../ui/controls.tsx";
import { Empty, View } from "../ui/layout.tsx";
import { Time } from "../ui/status.tsx";
import { type Column, RowLink, Table } from "../ui/table.tsx";
import { ImportRecipe } from "./import-recipe.tsx";

const COLUMNS: Column<Recipe>[] = [
  { title: "Task", kind: "main", cell: (recipe) => <RowLink href={`/recipes/${recipe.id}`}>{recipe.task}</RowLink> },
  { title: "Site", kind: "extra", cell: (recipe) => recipe.domains[0] },
  { title: "Steps", kind: "extra", cell: (recipe) => recipe.steps.length },
  { title: "Version", cell: (recipe) => `${recipe.version}, ${recipe.origin}` },
  { title: "Changed", kind: "extra", cell: (recipe) => <Time at={recipe.updatedAt} /> },
];

export function RecipesView(): ReactNode {
  const list = useList<Recipe>("/recipes?limit=50");
  const [importing, setImporting] = useState(false);
  const open = (
    <Button icon="upload" onClick={() => setImporting(true)}>
      Import a recipe
    </Button>
  );
  const empty = (
    <Empty icon="repeat" title="Nothing learned yet">
      Show a task once in Teach, or let a model do it. Its steps are kept here.
    </Empty>
  );
  return (
    <View title="Recipes" lead="Tasks that you or a model did once, and that now replay with no model." actions={open}>
      {importing && <ImportRecipe onCancel={() => setImporting(false)} />}
      <Table list={list} keyOf={(recipe) => recipe.id} columns={COLUMNS} empty={empty} />
    </View>
  );
}
