import { jobFilterSchema, jobSchema } from "../../contract/jobs.ts";
import { deleted, deletedSchema, pageQuerySchema, pageSchema } from "../../contract/lists.ts";
import { workCountsSchema } from "../../contract/operations.ts";
import { runFilterSchema, runSchema } from "../../contract/runs.ts";
import { scheduleSchema } from "../../contract/schedules.ts";
import { sessionSchema } from "../../contract/sessions.ts";
import type { AuditEvent } from "../../runs/tenants/audit.ts";
import type { Principal } from "../../runs/tenants/principal.ts";
import type { Api } from "../env.ts";
import type { Call } from "../route.ts";
import { route } from "../route.ts";

const audience = "operator";

/** The operator's view of one tenant's work. The routes of tenants never show it another's. */
export function addKeyWorkRoutes(api: Api): void {
  const { tenants, operator, audit, runs, jobs, schedules, sessions } = api.services;
  const ownerOf = async ({ param }: Call<"id">): Promise<Principal> => ({
    tenantId: (await tenants.get(param("id"))).id,
  });
  const record = (call: Call<"id">, action: AuditEvent["action"], subject: string): Promise<void> =>
    audit.record(call.principal, { action, subject, tenantId: call.param("id") });

  route(
    api,
    {
      method: "get",
      path: "/keys/{id}/runs",
      name: "listKeyRuns",
      summary: "List a tenant's runs, newest first",
      audience,
      query: pageQuerySchema().extend(runFilterSchema.shape),
      answer: pageSchema(runSchema),
    },
    async (call) => runs.list(await ownerOf(call), call.query),
  );

  route(
    api,
    {
      method: "get",
      path: "/keys/{id}/jobs",
      name: "listKeyJobs",
      summary: "List a tenant's jobs, newest first",
      audience,
      query: pageQuerySchema().extend(jobFilterSchema.shape),
      answer: pageSchema(jobSchema),
    },
    async (call) => jobs.list(await ownerOf(call), call.query),
  );

  route(
    api,
    {
      method: "get",
      path: "/keys/{id}/schedules",
      name: "listKeySchedules",
      summary: "List a tenant's schedules, newest first",
      audience,
      query: pageQuerySchema(),
      answer: pageSchema(scheduleSchema),
    },
    async (call) => schedules.list((await ownerOf(call)).tenantId, call.query),
  );

  route(
    api,
    {
      method: "get",
      path: "/keys/{id}/sessions",
      name: "listKeySessions",
      summary: "List a tenant's sessions, newest first",
      audience,
      query: pageQuerySchema(),
      answer: pageSchema(sessionSchema),
    },
    async (call) => sessions.list(await ownerOf(call), call.query),
  );

  route(
    api,
    {
      method: "post",
      path: "/keys/{id}/runs/{runId}/stop",
      name: "stopKeyRun",
      summary: "Stop a tenant's run",
      audience,
      answer: runSchema,
    },
    async (call) => {
      const run = await runs.stop(await ownerOf(call), call.param("runId"));
      await record(call, "run.stopped", run.id);
      return run;
    },
  );

  route(
    api,
    {
      method: "delete",
      path: "/keys/{id}/runs/{runId}",
      name: "deleteKeyRun",
      summary: "Delete a tenant's run that has ended",
      audience,
      answer: deletedSchema,
    },
    async (call) => {
      await runs.remove(await ownerOf(call), call.param("runId"));
      await record(call, "run.deleted", call.param("runId"));
      return deleted(call.param("runId"));
    },
  );

  route(
    api,
    {
      method: "post",
      path: "/keys/{id}/jobs/{jobId}/stop",
      name: "stopKeyJob",
      summary: "Stop a tenant's job",
      audience,
      answer: jobSchema,
    },
    async (call) => {
      const job = await jobs.stop(await ownerOf(call), call.param("jobId"));
      await record(call, "job.stopped", job.id);
      return job;
    },
  );

  route(
    api,
    {
      method: "delete",
      path: "/keys/{id}/jobs/{jobId}",
      name: "deleteKeyJob",
      summary: "Delete a tenant's job that has ended",
      audience,
      answer: deletedSchema,
    },
    async (call) => {
      await jobs.remove(await ownerOf(call), call.param("jobId"));
      await record(call, "job.deleted", call.param("jobId"));
      return deleted(call.param("jobId"));
    },
  );

  route(
    api,
    {
      method: "delete",
      path: "/keys/{id}/schedules/{scheduleId}",
      name: "deleteKeySchedule",
      summary: "Delete a tenant's schedule",
      audience,
      answer: deletedSchema,
    },
    async (call) => {
      await schedules.remove((await ownerOf(call)).tenantId, call.param("scheduleId"));
      await record(call, "schedule.deleted", call.param("scheduleId"));
      return deleted(call.param("scheduleId"));
    },
  );

  route(
    api,
    {
      method: "delete",
      path: "/keys/{id}/sessions/{sessionId}",
      name: "deleteKeySession",
      summary: "End a tenant's session",
      audience,
      answer: deletedSchema,
    },
    async (call) => {
      await sessions.remove(await sessions.find(await ownerOf(call), call.param("sessionId")));
      await record(call, "session.ended", call.param("sessionId"));
      return deleted(call.param("sessionId"));
    },
  );

  route(
    api,
    {
      method: "post",
      path: "/keys/{id}/stop",
      name: "stopKeyWork",
      summary: "Stop all of a tenant's runs and jobs, and pause its schedules",
      description: "Its key goes on working.",
      audience,
      answer: workCountsSchema,
    },
    ({ param }) => operator.stopWork(param("id")),
  );
}
