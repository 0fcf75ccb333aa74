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

  function addDeletion(
    kind: "run" | "job" | "schedule" | "session",
    facts: { name: string; summary: string },
    remove: (owner: Principal, id: string) => Promise<void>,
  ): void {
    const path = `/keys/{id}/${kind}s/{${kind}Id}` as const;
    route(api, { ...facts, method: "delete", path, audience, answer: deletedSchema }, async (call) => {
      const id = call.param(`${kind}Id`);
      await remove(await ownerOf(call), id);
      await record(call, kind === "session" ? "session.ended" : `${kind}.deleted`, id);
      return deleted(id);
    });
  }

  addDeletion("run", { name: "deleteKeyRun", summary: "Delete a tenant's run that has ended" }, runs.remove);
  addDeletion("job", { name: "deleteKeyJob", summary: "Delete a tenant's job that has ended" }, jobs.remove);
  addDeletion("schedule", { name: "deleteKeySchedule", summary: "Delete a tenant's schedule" }, (owner, id) =>
    schedules.remove(owner.tenantId, id),
  );
  addDeletion("session", { name: "deleteKeySession", summary: "End a tenant's session" }, async (owner, id) =>
    sessions.remove(await sessions.find(owner, id)),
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
