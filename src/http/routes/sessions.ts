import { z } from "zod";
import { snapshotSchema } from "../../contract/actions.ts";
import { deleted, deletedSchema, pageQuerySchema, pageSchema } from "../../contract/lists.ts";
import {
  actionsAnswerSchema,
  actionsRequestSchema,
  messageSchema,
  type NewSession,
  newSessionSchema,
  sessionRequestSchema,
  sessionSchema,
} from "../../contract/sessions.ts";
import type { LiveSession } from "../../runs/sessions/live-session.ts";
import { act, takeScreenshot, takeSnapshot } from "../../runs/sessions/session-actions.ts";
import type { Api } from "../env.ts";
import { signResult } from "../links.ts";
import { type Call, route } from "../route.ts";
import { withSocketUrls } from "./sockets.ts";

export function sessionOf({ services }: Api, { principal, param }: Call<"id">): Promise<LiveSession> {
  return services.sessions.find(principal, param("id"));
}

export function addSessionRoutes(api: Api): void {
  const { sessions, admission } = api.services;

  route(
    api,
    {
      method: "post",
      path: "/sessions",
      name: "createSession",
      summary: "Open a session, with a browser of its own",
      description: "If the pool is full it waits for POOL_WAIT_MS, then answers 429.",
      audience: "key",
      idempotent: true,
      body: sessionRequestSchema,
      answer: newSessionSchema,
      status: 201,
    },
    async (call) => {
      const { c, principal, body, once } = call;
      await admission.checkSetup(principal, body);
      const made = await once<NewSession>((saveAnswer) =>
        sessions.create(principal, body, c.req.raw.signal, saveAnswer),
      );
      return withSocketUrls(api, call, made);
    },
  );

  route(
    api,
    {
      method: "get",
      path: "/sessions",
      name: "listSessions",
      summary: "List sessions, newest first",
      audience: "key",
      query: pageQuerySchema(),
      answer: pageSchema(sessionSchema),
    },
    ({ principal, query }) => sessions.list(principal, query),
  );

  route(
    api,
    {
      method: "get",
      path: "/sessions/{id}",
      name: "getSession",
      summary: "Get a session",
      audience: "token",
      answer: sessionSchema,
    },
    async (call) => withSocketUrls(api, call, sessions.describe(await sessionOf(api, call))),
  );

  route(
    api,
    {
      method: "delete",
      path: "/sessions/{id}",
      name: "deleteSession",
      summary: "End a session",
      description: "Stops its runs, and ends its browser, token, files and messages. Its runs and their files stay.",
      audience: "token",
      answer: deletedSchema,
    },
    async (call) => {
      await sessions.remove(await sessionOf(api, call));
      return deleted(call.param("id"));
    },
  );

  route(
    api,
    {
      method: "post",
      path: "/sessions/{id}/actions",
      name: "act",
      summary: "Do actions in a session",
      description: "An action's failure is a result, not an HTTP error. During a run the answer is 409 `session_busy`.",
      audience: "token",
      body: actionsRequestSchema,
      answer: actionsAnswerSchema,
    },
    async (call) => {
      const { results, snapshot } = await act(await sessionOf(api, call), call.body, api.services.context.limits);
      return { results: results.map((result) => signResult(result, call.sign)), snapshot };
    },
  );

  route(
    api,
    {
      method: "get",
      path: "/sessions/{id}/snapshot",
      name: "getSnapshot",
      summary: "See the page as the model does",
      audience: "token",
      query: z.object({ full: z.enum(["true", "false"]).optional().describe("Leave nothing out.") }),
      answer: snapshotSchema,
    },
    async (call) => takeSnapshot(await sessionOf(api, call), call.query.full === "true"),
  );

  route(
    api,
    {
      method: "get",
      path: "/sessions/{id}/screenshot",
      name: "getScreenshot",
      summary: "Get a picture of the viewport",
      audience: "token",
      query: z.object({ format: z.enum(["png", "jpeg"]).default("png") }),
      produces: ["image/png", "image/jpeg"],
    },
    async (call) => {
      const { bytes, type } = await takeScreenshot(await sessionOf(api, call), call.query.format);
      return call.c.body(bytes, 200, { "Content-Type": type, "Cache-Control": "no-store" });
    },
  );

  route(
    api,
    {
      method: "get",
      path: "/sessions/{id}/messages",
      name: "listMessages",
      summary: "Read a session's conversation, oldest first",
      audience: "token",
      query: pageQuerySchema(1000),
      answer: pageSchema(messageSchema),
    },
    async (call) => sessions.messages(await sessionOf(api, call), call.query),
  );

  route(
    api,
    {
      method: "delete",
      path: "/sessions/{id}/messages",
      name: "clearMessages",
      summary: "Clear a session's conversation and what the agent remembers of it",
      audience: "token",
      answer: deletedSchema,
    },
    async (call) => {
      await sessions.clearMessages(await sessionOf(api, call));
      return deleted(call.param("id"));
    },
  );
}
