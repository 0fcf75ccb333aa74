import { z } from "zod";
import { liveWindowSchema } from "../../contract/live.ts";
import { controlSchema, inputRequestSchema } from "../../contract/sessions.ts";
import { sendInput, windowOf } from "../../runs/sessions/session-actions.ts";
import type { Api } from "../env.ts";
import { route } from "../route.ts";
import { EVENT_STREAM, patience, streamFrames } from "../streams.ts";
import { sessionOf } from "./sessions.ts";

const watching = {
  method: "get",
  description:
    "Server-sent `frame` events: `{jpeg, width, height}` and the fields of a `LiveWindow`, with `jpeg` in Base64. Secrets are not hidden.",
  audience: "token",
} as const;

const controlling = {
  method: "post",
  description: "Control goes back by itself after 5 minutes without input. A run's time limit goes on meanwhile.",
  audience: "token",
  body: controlSchema,
  answer: controlSchema,
} as const;

const typing = {
  method: "post",
  description: "During a run, take control first. A click or key then marks the run as `committed`.",
  audience: "token",
  body: inputRequestSchema,
  answer: z.object({ sent: z.int() }),
} as const;

export function addLiveRoutes(api: Api): void {
  const { services } = api;
  const { runs, files } = services;

  route(
    api,
    {
      ...watching,
      path: "/sessions/{id}/live",
      name: "watchSession",
      summary: "Watch a session's browser",
      produces: [EVENT_STREAM],
    },
    async (call) => streamFrames(call.c, services, (await sessionOf(api, call)).screen),
  );

  route(
    api,
    {
      method: "get",
      path: "/sessions/{id}/window",
      name: "getSessionWindow",
      summary: "See a session's tabs, and any dialog or file chooser that waits",
      audience: "token",
      answer: liveWindowSchema,
    },
    async (call) => windowOf(await sessionOf(api, call)),
  );

  route(
    api,
    {
      ...controlling,
      path: "/sessions/{id}/control",
      name: "controlSession",
      summary: "Take over a session's browser, or hand back",
    },
    async (call) => {
      const session = await sessionOf(api, call);
      // An idle session has nothing to show until it is woken.
      if (call.body.taken) await sendInput(session, []);
      session.screen.setControl(call.body.taken);
      return call.body;
    },
  );

  route(
    api,
    {
      ...typing,
      path: "/sessions/{id}/input",
      name: "sendSessionInput",
      summary: "Send mouse and keyboard input to a session",
    },
    async (call) => {
      const session = await sessionOf(api, call);
      await sendInput(session, call.body.events, (id) => files.pathOfUpload(call.principal, id));
      return { sent: call.body.events.length };
    },
  );

  route(
    api,
    {
      ...watching,
      path: "/runs/{id}/live",
      name: "watchRun",
      summary: "Watch a run's browser",
      produces: [EVENT_STREAM],
      status: [
        [200, "The frames."],
        [204, "The run has ended."],
      ],
    },
    async ({ c, principal, param }) => {
      using waiting = patience(c, services);
      const run = await runs.started(principal, param("id"), waiting.signal);
      if (run.endedAt) return c.body(null, 204);
      const screen = await runs.screen(principal, run.id);
      return streamFrames(c, services, screen, runs.wait(principal, run.id, c.req.raw.signal));
    },
  );

  route(
    api,
    {
      ...controlling,
      path: "/runs/{id}/control",
      name: "controlRun",
      summary: "Take over a run's browser, or hand back",
    },
    async ({ principal, param, body }) => {
      (await runs.screen(principal, param("id"))).setControl(body.taken);
      return body;
    },
  );

  route(
    api,
    { ...typing, path: "/runs/{id}/input", name: "sendRunInput", summary: "Send mouse and keyboard input to a run" },
    async ({ principal, param, body }) => {
      const screen = await runs.screen(principal, param("id"));
      await screen.input(body.events, (id) => files.pathOfUpload(principal, id));
      return { sent: body.events.length };
    },
  );
}
