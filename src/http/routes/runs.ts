import type { z } from "zod";
import { deleted, deletedSchema, mapPage, pageQuerySchema, pageSchema } from "../../contract/lists.ts";
import {
  answerSchema,
  modelCallSchema,
  runFilterSchema,
  runRequestSchema,
  runSchema,
  runSettingsSchema,
  stepSchema,
} from "../../contract/runs.ts";
import type { Services } from "../../services/services.ts";
import type { Api } from "../env.ts";
import { signRun, signRunEvent, signStep } from "../links.ts";
import { type Call, route, sendJson } from "../route.ts";
import { EVENT_STREAM, lastEventId, patience, streamEvents, waitQuerySchema, wantsEvents } from "../streams.ts";

async function sendEvents(services: Services, { c, principal, sign }: Call, id: string): Promise<Response> {
  const source = await services.runs.events(principal, id, lastEventId(c));
  return streamEvents({ c, principal }, services, { streamId: id, source }, (event) => signRunEvent(event, sign));
}

async function sendWhenEnded(
  services: Services,
  call: Call<never, z.infer<typeof waitQuerySchema>>,
  id: string,
): Promise<Response> {
  using waiting = patience(call.c, services, call.query.timeoutMs);
  const run = await services.runs.wait(call.principal, id, waiting.signal);
  return sendJson(call.c, signRun(run, call.sign), run.endedAt ? 200 : 202);
}

function addStart(api: Api, path: "/runs" | "/run", name: string): void {
  const { services } = api;
  route(
    api,
    {
      method: "post",
      path,
      name,
      summary: path === "/runs" ? "Start a run" : "Start a run (another path for POST /runs)",
      description: "With `Accept: text/event-stream` the answer is the run's events. Disconnecting never stops a run.",
      audience: "token",
      idempotent: true,
      query: waitQuerySchema,
      body: runRequestSchema,
      answer: runSchema,
      produces: [EVENT_STREAM],
      status: [
        [202, "The run is stored, and has not ended."],
        [200, "The run has ended (with `wait`), or its events."],
      ],
    },
    async (call) => {
      const { c, principal, body, query, sign } = call;
      const id = await call.once<string>(async (saveAnswer) => {
        const run = await services.dispatcher.submit(principal, body, {
          alongside: (made) => saveAnswer?.(made.id) ?? [],
        });
        return run.id;
      });
      if (wantsEvents(c)) return sendEvents(services, call, id);
      if (query.wait === "true") return sendWhenEnded(services, call, id);
      return signRun(await services.runs.get(principal, id), sign);
    },
  );
}

export function addRunRoutes(api: Api): void {
  const { services } = api;
  const { runs } = services;
  addStart(api, "/runs", "createRun");
  addStart(api, "/run", "run");

  route(
    api,
    {
      method: "get",
      path: "/runs",
      name: "listRuns",
      summary: "List runs, newest first",
      audience: "token",
      query: pageQuerySchema().extend(runFilterSchema.shape),
      answer: pageSchema(runSchema),
    },
    async ({ principal, query, sign }) => mapPage(await runs.list(principal, query), (run) => signRun(run, sign)),
  );

  route(
    api,
    {
      method: "get",
      path: "/runs/{id}",
      name: "getRun",
      summary: "Get a run, or wait for its end",
      audience: "token",
      query: waitQuerySchema,
      answer: runSchema,
      status: [
        [200, "The run."],
        [202, "It did not end within the wait."],
      ],
    },
    async (call) => {
      if (call.query.wait === "true") return sendWhenEnded(services, call, call.param("id"));
      return signRun(await runs.get(call.principal, call.param("id")), call.sign);
    },
  );

  route(
    api,
    {
      method: "get",
      path: "/runs/{id}/settings",
      name: "getRunSettings",
      summary: "Get what a run was asked to do, without its secrets",
      description: "Empty for the item of a job, which has its job's.",
      audience: "key",
      answer: runSettingsSchema,
    },
    ({ principal, param }) => runs.settings(principal, param("id")),
  );

  route(
    api,
    {
      method: "get",
      path: "/runs/{id}/steps",
      name: "listSteps",
      summary: "List a run's steps",
      audience: "token",
      query: pageQuerySchema(1000),
      answer: pageSchema(stepSchema),
    },
    async ({ principal, param, query, sign }) =>
      mapPage(await runs.steps(principal, param("id"), query), (step) => signStep(step, sign)),
  );

  route(
    api,
    {
      method: "get",
      path: "/runs/{id}/calls",
      name: "listModelCalls",
      summary: "List a run's model calls",
      audience: "token",
      query: pageQuerySchema(1000),
      answer: pageSchema(modelCallSchema),
    },
    ({ principal, param, query }) => runs.calls(principal, param("id"), query),
  );

  route(
    api,
    {
      method: "get",
      path: "/runs/{id}/events",
      name: "streamRunEvents",
      summary: "Follow a run's events",
      description:
        "Server-sent events, from `run.queued` to `run.finished`. Each is stored before it is sent, and ids count " +
        "from 1; send `Last-Event-ID` to resume. `thought.delta` has no id and is not stored.",
      audience: "link",
      produces: [EVENT_STREAM],
      status: [
        [200, "The events."],
        [204, "The run has ended, and no event is left."],
      ],
    },
    (call) => sendEvents(services, call, call.param("id")),
  );

  route(
    api,
    {
      method: "post",
      path: "/runs/{id}/stop",
      name: "stopRun",
      summary: "Stop a run",
      description: "A run that has ended already is returned as it is.",
      audience: "token",
      answer: runSchema,
    },
    async ({ principal, param, sign }) => signRun(await runs.stop(principal, param("id")), sign),
  );

  route(
    api,
    {
      method: "delete",
      path: "/runs/{id}",
      name: "deleteRun",
      summary: "Delete a run that has ended, with its events and files",
      description: "409 until it has ended, and for a job's item, which goes with its job.",
      audience: "token",
      answer: deletedSchema,
    },
    async ({ principal, param }) => {
      await runs.remove(principal, param("id"));
      await services.audit.record(principal, { action: "run.deleted", subject: param("id") });
      return deleted(param("id"));
    },
  );

  route(
    api,
    {
      method: "post",
      path: "/runs/{id}/answer",
      name: "answerRun",
      summary: "Approve an action, or answer a question",
      description: "409 unless the run is waiting with this `id`.",
      audience: "token",
      body: answerSchema,
      answer: runSchema,
    },
    async ({ principal, param, body, sign }) => signRun(await runs.answer(principal, param("id"), body), sign),
  );
}
