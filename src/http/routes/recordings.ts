import { deleted, deletedSchema } from "../../contract/lists.ts";
import {
  finishRequestSchema,
  markRequestSchema,
  type RecordedRecipe,
  recordedRecipeSchema,
  recordingEditSchema,
  recordingRequestSchema,
  recordingSchema,
} from "../../contract/recordings.ts";
import type { Api } from "../env.ts";
import { route } from "../route.ts";
import { sessionOf } from "./sessions.ts";

const recording = { path: "/sessions/{id}/recording", audience: "paired", answer: recordingSchema } as const;

export function addRecordingRoutes(api: Api): void {
  const { recordings, audit, context } = api.services;

  route(
    api,
    {
      ...recording,
      method: "post",
      name: "startRecording",
      summary: "Start to record what a person does in a session",
      description: "409 if the session is recording already, or has a run. It takes no runs until the recording ends.",
      body: recordingRequestSchema,
      status: 201,
    },
    async (call) => (await recordings.start(call.principal, await sessionOf(api, call), call.body)).describe(),
  );

  route(
    api,
    { ...recording, method: "get", name: "getRecording", summary: "See the steps so far, and the proposed vars" },
    async (call) => recordings.of(await sessionOf(api, call)).describe(),
  );

  route(
    api,
    {
      ...recording,
      method: "patch",
      name: "editRecording",
      summary: "Name a var, remove a step or make one optional",
      body: recordingEditSchema,
    },
    async (call) => {
      const open = recordings.of(await sessionOf(api, call));
      open.edit(call.body.steps);
      return open.describe();
    },
  );

  route(
    api,
    { ...recording, method: "delete", name: "dropRecording", summary: "Drop a recording", answer: deletedSchema },
    async (call) => {
      const session = await sessionOf(api, call);
      recordings.of(session);
      await recordings.drop(session);
      return deleted(call.param("id"));
    },
  );

  route(
    api,
    {
      ...recording,
      path: "/sessions/{id}/recording/marks",
      method: "post",
      name: "markInRecording",
      summary: "Point at a value, a list or the proof of success",
      body: markRequestSchema,
    },
    async (call) => {
      const open = recordings.of(await sessionOf(api, call));
      await open.mark(call.body);
      return open.describe();
    },
  );

  route(
    api,
    {
      ...recording,
      path: "/sessions/{id}/recording/finish",
      method: "post",
      name: "finishRecording",
      summary: "End a recording, and make a recipe of it",
      description:
        "400 `not_verified` if the site refused what was shown. 409 with the reason `needs_answers` lists `details.questions`. After either, the recording goes on.",
      idempotent: true,
      body: finishRequestSchema,
      answer: recordedRecipeSchema,
      status: 201,
    },
    async (call) => {
      const session = await sessionOf(api, call);
      return call.once<RecordedRecipe>(async () => {
        await context.limits.checkStorage(call.principal.tenantId);
        const recipe = await recordings.finish(call.principal, session, call.body);
        const details = { version: recipe.version };
        await audit.record(call.principal, { action: "recipe.recorded", subject: recipe.id, details });
        return recipe;
      });
    },
  );
}
