import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import { ApiError } from "../../client/index.ts";
import type { Recipe, SignedRecipe } from "../../contract/recipes.ts";
import { useApi } from "../api.ts";
import { once } from "../once.ts";
import { DropZone } from "../ui/drop-zone.tsx";
import { Form, Part } from "../ui/form.tsx";
import { Card, Notice, Pairs } from "../ui/layout.tsx";
import { FieldError, inWords } from "../ui/problems.ts";
import { RecipeSteps } from "./steps.tsx";

const notARecipe = (): FieldError =>
  new FieldError("file", "This file is not a recipe as Legwork exports it, or it was changed since. Export it again.");

async function contentOf(file: File | undefined): Promise<SignedRecipe> {
  if (!file) throw new FieldError("file", "Choose an exported recipe first.");
  try {
    return JSON.parse(await file.text());
  } catch {
    throw notARecipe();
  }
}

function Stranger({ signed: { recipe, signer } }: { signed: SignedRecipe }): ReactNode {
  const secrets = Object.entries(recipe.secrets).map(([name, domains]) => `${name} on ${domains.join(", ")}`);
  const facts = {
    Task: recipe.task,
    "May open": recipe.domains.join(", "),
    Secrets: secrets.join("; "),
    Signer: signer,
  };
  return (
    <>
      <Notice>Its signer is new here. Trust it only if you know where it came from.</Notice>
      <Pairs pairs={Object.entries(facts)} />
      <RecipeSteps steps={recipe.steps} />
    </>
  );
}

export function ImportRecipe({ onCancel }: { onCancel(): void }): ReactNode {
  const { transport } = useApi();
  const [, navigate] = useLocation();
  // `stranger` is a recipe that the server found sound, from a signer that it does not know yet.
  const [{ file, stranger }, setState] = useState<{ file?: File; stranger?: SignedRecipe }>({});

  async function send(): Promise<void> {
    const signed = await contentOf(file);
    // The file itself must not be able to say that it is trusted.
    const body = { ...signed, trust: stranger?.signer };
    // Of a recording from Chrome, the server names the step that it cannot take over.
    const isChromes = "steps" in body;
    try {
      const { id } = await once("import", (options) => transport.create<Recipe>("/recipes/import", body, options));
      navigate(`/recipes/${id}`);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (error.status === 403 && error.details?.signer) return setState({ file, stranger: signed });
      if (error.status !== 400) throw error;
      throw isChromes ? new FieldError("file", inWords(error)) : notARecipe();
    }
  }

  return (
    <Card className="p-4 md:p-5">
      <Form submit={stranger ? "Trust and import" : "Import"} onSubmit={send} onCancel={onCancel}>
        <Part name="file">
          <DropZone
            label="a recipe"
            hint="As Legwork exports it, or as JSON from the Recorder in Chrome’s DevTools"
            file={file}
            onFile={(chosen) => setState({ file: chosen })}
          />
        </Part>
        {stranger && <Stranger signed={stranger} />}
      </Form>
    </Card>
  );
}
