import { z } from "zod";
import { MB } from "../../base/units.ts";
import { deleted, deletedSchema, mapPage, pageQuerySchema, pageSchema } from "../../contract/lists.ts";
import {
  handOverSchema,
  pairedSchema,
  pairingCodeSchema,
  pairingRequestSchema,
  pairingSchema,
  pairRequestSchema,
} from "../../contract/pairings.ts";
import { API_ROOT } from "../../contract/paths.ts";
import { recipeSchema } from "../../contract/recipes.ts";
import { runSchema } from "../../contract/runs.ts";
import { newSessionSchema } from "../../contract/sessions.ts";
import { sendAttachment } from "../attachments.ts";
import type { Api } from "../env.ts";
import { extensionPackage } from "../extension-package.ts";
import { parseJson, readBytes, validate } from "../input.ts";
import { signRun } from "../links.ts";
import { describeRoute } from "../openapi.ts";
import { route } from "../route.ts";

/** Anyone may send this body. */
const MAX_PAIR_BYTES = MB;

/** What a key's holder does about extensions. */
function addPairingRoutes(api: Api): void {
  const { pairings } = api.services;

  route(
    api,
    {
      method: "post",
      path: "/pairings",
      name: "createPairingCode",
      summary: "Make a code that pairs a browser's extension",
      description: "It works once, within 10 minutes.",
      audience: "key",
      body: pairingRequestSchema,
      answer: pairingCodeSchema,
      status: 201,
    },
    ({ principal, body }) => pairings.makeCode(principal.tenantId, body.name),
  );

  route(
    api,
    {
      method: "get",
      path: "/pairings",
      name: "listPairings",
      summary: "List paired browsers, newest first",
      audience: "key",
      query: pageQuerySchema(),
      answer: pageSchema(pairingSchema),
    },
    ({ principal, query }) => pairings.list(principal.tenantId, query),
  );

  route(
    api,
    {
      method: "delete",
      path: "/pairings/{id}",
      name: "revokePairing",
      summary: "Revoke a browser's pairing, or a code",
      description: "Ends its credential and its sessions, and stops their work.",
      audience: "key",
      answer: deletedSchema,
    },
    async ({ principal, param }) => {
      await pairings.revoke(principal.tenantId, param("id"));
      return deleted(param("id"));
    },
  );

  route(
    api,
    {
      method: "get",
      path: "/extension/package",
      name: "downloadExtension",
      summary: "Download the extension",
      audience: "key",
      query: z.object({ browser: z.enum(["chrome", "firefox"]) }),
      produces: ["application/zip"],
    },
    async ({ c, query: { browser } }) =>
      sendAttachment(c, {
        name: `legwork-${browser}.zip`,
        type: "application/zip",
        content: await extensionPackage(browser),
      }),
  );
}

function addPairRoute({ app, services }: Api): void {
  const facts = {
    method: "post",
    path: "/extension/pair",
    name: "pairExtension",
    summary: "Trade a pairing code for the extension's credential",
    description: "It must come from an extension's `Origin`. A wrong code is a 401.",
    body: pairRequestSchema,
    answer: pairedSchema,
    status: 201,
  } as const;
  app.openAPIRegistry.registerPath(describeRoute(facts, "anyone"));
  app.post(API_ROOT + facts.path, async (c) => {
    const text = new TextDecoder().decode(await readBytes(c, MAX_PAIR_BYTES));
    const { code, name } = validate(facts.body, parseJson(text));
    return c.json(await services.pairings.pair(code, name, c.req.header("origin")), facts.status);
  });
}

/** All that an extension's credential opens. For the rest it has the tokens of its own sessions. */
export function addExtensionRoutes(api: Api): void {
  const { pairings, recipes } = api.services;
  addPairingRoutes(api);
  addPairRoute(api);

  route(
    api,
    {
      method: "get",
      path: "/extension",
      name: "getOwnPairing",
      summary: "Get this browser's pairing",
      audience: "extension",
      answer: pairingSchema,
    },
    ({ principal }) => pairings.describe(principal),
  );

  route(
    api,
    {
      method: "delete",
      path: "/extension",
      name: "unpairExtension",
      summary: "End this browser's pairing",
      audience: "extension",
      answer: deletedSchema,
    },
    async ({ principal: { tenantId, pairingId = "" } }) => {
      await pairings.revoke(tenantId, pairingId);
      return deleted(pairingId);
    },
  );

  route(
    api,
    {
      method: "post",
      path: "/extension/sessions",
      name: "handOverTab",
      summary: "Open a session for a tab",
      description: "Its token may also record, and run recipes by their id.",
      audience: "extension",
      body: handOverSchema,
      answer: newSessionSchema,
      status: 201,
    },
    ({ c, principal, body }) => pairings.openSession(principal, body.source, c.req.raw.signal),
  );

  route(
    api,
    {
      method: "get",
      path: "/extension/runs",
      name: "listOwnRuns",
      summary: "List the runs of this browser's sessions, newest first",
      audience: "extension",
      query: pageQuerySchema(),
      answer: pageSchema(runSchema),
    },
    async ({ principal, query, sign }) => mapPage(await pairings.runs(principal, query), (run) => signRun(run, sign)),
  );

  route(
    api,
    {
      method: "get",
      path: "/extension/recipes",
      name: "listRecipesForExtension",
      summary: "List the recipes that this browser may run, newest first",
      audience: "extension",
      query: pageQuerySchema(),
      answer: pageSchema(recipeSchema),
    },
    ({ principal, query }) => recipes.list(principal.tenantId, query),
  );
}
