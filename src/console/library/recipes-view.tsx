import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import { ApiError } from "../../client/index.ts";
import type { Recipe } from "../../contract/recipes.ts";
import { useApi, useList } from "../api.ts";
import { Button, Form } from "../ui/controls.tsx";
import { DropZone } from "../ui/drop-zone.tsx";
import { Card, Code, Empty, View } from "../ui/layout.tsx";
import { Time } from "../ui/status.tsx";
import { type Column, RowLink, Table } from "../ui/table.tsx";

const COLUMNS: Column<Recipe>[] = [
  { title: "Task", kind: "main", cell: (recipe) => <RowLink href={`/recipes/${recipe.id}`}>{recipe.task}</RowLink> },
  { title: "Site", kind: "extra", cell: (recipe) => recipe.domains[0] },
  { title: "Steps", kind: "extra", cell: (recipe) => recipe.steps.length },
  { title: "Version", cell: (recipe) => `${recipe.version}, ${recipe.origin}` },
  { title: "Changed", kind: "extra", cell: (recipe) => <Time at={recipe.updatedAt} /> },
];

function Import({ onCancel }: { onCancel(): void }): ReactNode {
  const { legwork } = useApi();
  const [, navigate] = useLocation();
  // `stranger` is what the server says about a signer that it does not know yet.
  const [{ file, stranger }, setState] = useState<{ file?: File; stranger?: Record<string, unknown> }>({});

  async function send(): Promise<void> {
    if (!file) throw new Error("Choose an exported recipe first.");
    // The file itself must not be able to say that it is trusted.
    const body = { ...JSON.parse(await file.text()), trust: stranger?.signer };
    try {
      navigate(`/recipes/${(await legwork.request<Recipe>("POST", "/recipes/import", body)).id}`);
    } catch (error) {
      if (!(error instanceof ApiError && error.details?.signer && error.status === 403)) throw error;
      setState({ file, stranger: error.details });
    }
  }

  return (
    <Card className="p-5">
      <Form submit={stranger ? "Trust and import" : "Import"} onSubmit={send} onCancel={onCancel}>
        <DropZone
          label="a recipe"
          hint="As exported, with its signature"
          file={file}
          onFile={(chosen) => setState({ file: chosen })}
        />
        {stranger && (
          <>
            <p role="alert" className="text-warn">
              Its signer is new here. Trust it only if you know where it came from: it may use these sites and secrets.
            </p>
            <Code value={stranger} />
          </>
        )}
      </Form>
    </Card>
  );
}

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
      When a model finishes a task and the result is verified, its steps are kept here.
    </Empty>
  );
  return (
    <View title="Recipes" lead="Tasks that a model did once, and that now replay without it." actions={open}>
      {importing && <Import onCancel={() => setImporting(false)} />}
      <Table list={list} keyOf={(recipe) => recipe.id} columns={COLUMNS} empty={empty} />
    </View>
  );
}
