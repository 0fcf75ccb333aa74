import { createPrivateKey, createPublicKey, type KeyObject, sign, verify } from "node:crypto";
import { canonical } from "../base/canonical.ts";
import type { RecipeDefinition, SignedRecipe } from "../contract/recipes.ts";

/** The fields of format 1. A recipe with no others is exported in it, for older servers. */
const FIRST_FORMAT = {
  recipe: "task url vars schema domains secrets assumes steps evidence result".split(" "),
  step: "action judged otherTargets nameFrom checkedIf yesOrNo submits expect".split(" "),
  expect: "name row rowColumn onlyRow sameForm fields path file".split(" "),
};
/** What precedes an Ed25519 seed in PKCS #8. */
const PKCS8_HEAD = Buffer.from("302e020100300506032b657004220420", "hex");

export interface Signer {
  /** The public key. */
  id: string;
  sign(recipe: RecipeDefinition): SignedRecipe;
}

function formatOf(recipe: RecipeDefinition): SignedRecipe["format"] {
  const hasOnly = (fields: string[], data = {}): boolean => Object.keys(data).every((key) => fields.includes(key));
  const isFirst =
    hasOnly(FIRST_FORMAT.recipe, recipe) &&
    !/"(?:list|until|read_table|class)"/.test(JSON.stringify([recipe.result, recipe.steps])) &&
    recipe.steps.every((step) => hasOnly(FIRST_FORMAT.step, step) && hasOnly(FIRST_FORMAT.expect, step.expect));
  return isFirst ? "legwork-recipe/1" : "legwork-recipe/2";
}

const signedBytes = (format: string, recipe: RecipeDefinition): Buffer =>
  Buffer.from(`${format}\n${canonical(recipe)}`);

/** `seed` is 32 secret bytes in base64url. */
export function createSigner(seed: string): Signer {
  const der = Buffer.concat([PKCS8_HEAD, Buffer.from(seed, "base64url")]);
  const key = createPrivateKey({ key: der, format: "der", type: "pkcs8" });
  const id = key.export({ format: "jwk" }).x ?? "";
  return {
    id,
    sign: (recipe) => ({
      format: formatOf(recipe),
      recipe,
      signer: id,
      signature: sign(null, signedBytes(formatOf(recipe), recipe), key).toString("base64url"),
    }),
  };
}

/** Decoding forgives stray characters, and one key must have one spelling. */
const isExact = (text: string): boolean => Buffer.from(text, "base64url").toString("base64url") === text;

function publicKeyOf(signer: string): KeyObject | undefined {
  try {
    return createPublicKey({ key: { kty: "OKP", crv: "Ed25519", x: signer }, format: "jwk" });
  } catch {
    return undefined;
  }
}

export function isIntact({ format, recipe, signer, signature }: SignedRecipe): boolean {
  const key = isExact(signer) && isExact(signature) && publicKeyOf(signer);
  return key ? verify(null, signedBytes(format, recipe), key, Buffer.from(signature, "base64url")) : false;
}
