import { deleted, deletedSchema, pageQuerySchema, pageSchema } from "../../contract/lists.ts";
import { type Schedule, scheduleRequestSchema, scheduleSchema } from "../../contract/schedules.ts";
import type { Api } from "../env.ts";
import { route } from "../route.ts";

export function addScheduleRoutes(api: Api): void {
  const { schedules } = api.services;
  const ofOne = { audience: "key", answer: scheduleSchema } as const;

  route(
    api,
    {
      ...ofOne,
      method: "post",
      path: "/schedules",
      name: "createSchedule",
      summary: "Start a run or a job again and again",
      description: "A tick is skipped while the last one's work is still running; missed ticks fire once.",
      idempotent: true,
      body: scheduleRequestSchema,
      status: 201,
    },
    ({ principal, body, once }) =>
      once<Schedule>((saveAnswer) => schedules.create(principal.tenantId, body, saveAnswer)),
  );

  route(
    api,
    {
      method: "get",
      path: "/schedules",
      name: "listSchedules",
      summary: "List schedules, newest first",
      audience: "key",
      query: pageQuerySchema(),
      answer: pageSchema(scheduleSchema),
    },
    ({ principal, query }) => schedules.list(principal.tenantId, query),
  );

  route(
    api,
    { ...ofOne, method: "get", path: "/schedules/{id}", name: "getSchedule", summary: "Get a schedule" },
    ({ principal, param }) => schedules.get(principal.tenantId, param("id")),
  );

  route(
    api,
    { ...ofOne, method: "post", path: "/schedules/{id}/pause", name: "pauseSchedule", summary: "Pause a schedule" },
    ({ principal, param }) => schedules.setPaused(principal.tenantId, param("id"), true),
  );

  route(
    api,
    { ...ofOne, method: "post", path: "/schedules/{id}/resume", name: "resumeSchedule", summary: "Resume a schedule" },
    ({ principal, param }) => schedules.setPaused(principal.tenantId, param("id"), false),
  );

  route(
    api,
    {
      method: "delete",
      path: "/schedules/{id}",
      name: "deleteSchedule",
      summary: "Delete a schedule",
      description: "The runs and jobs that it has started go on.",
      audience: "key",
      answer: deletedSchema,
    },
    async ({ principal, param }) => {
      await schedules.remove(principal.tenantId, param("id"));
      return deleted(param("id"));
    },
  );
}
