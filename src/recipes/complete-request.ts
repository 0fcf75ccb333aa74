import { invalid } from "../base/errors.ts";
import type { RunRequest } from "../contract/runs.ts";
import type { RecipeRow } from "../store/recipes.ts";
import { isOnlyForSignIn } from "./names-used.ts";

/** The request, filled in from its recipe. With a login of its own it needs no sign-in secrets. */
export function completeRequest<Request extends RunRequest>(request: Request, { id, definition }: RecipeRow): Request {
  const { task, url, schema, secrets, confirm, signIn } = definition;
  const lacking = Object.keys(secrets).filter((name) => !Object.hasOwn(request.secrets ?? {}, name));
  const hasLogin = Boolean(request.signIn ?? request.sessionId ?? request.session?.profile);
  const secret = lacking.find((name) => !(hasLogin && isOnlyForSignIn(definition, name)));
  if (secret) throw invalid(`secrets.${secret}`, "The recipe needs this secret. Add it.");
  return {
    ...request,
    recipe: id,
    task,
    url: request.url === undefined || request.url === signIn?.url ? url : request.url,
    schema: request.schema ?? schema,
    confirm: request.confirm ?? confirm,
    signIn: request.signIn ?? (lacking.length === 0 ? signIn : undefined),
  };
}
