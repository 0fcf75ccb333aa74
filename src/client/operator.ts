import type { Job, JobFilter } from "../contract/jobs.ts";
import type { Page } from "../contract/lists.ts";
import type { AuditEntry, AuditFilter, PausedWork, ResumeRequest, WorkCounts } from "../contract/operations.ts";
import type { Run, RunFilter } from "../contract/runs.ts";
import type { Key, KeyEdit, KeyRequest, NewKey, UsageOfKey, UsageReport } from "../contract/tenants.ts";
import type { PageOptions } from "./pages.ts";
import { allOf, pageOf } from "./pages.ts";
import type { CallOptions, CreateOptions } from "./transport.ts";
import { route, type Transport } from "./transport.ts";

interface Days {
  /** Today included; 30 unless given. */
  days?: number;
}

/** What the operator's key can do with tenants. `id` is a key's. */
export interface KeysApi {
  create(request: KeyRequest, options?: CreateOptions): Promise<NewKey>;
  get(id: string, options?: CallOptions): Promise<Key>;
  /** Newest first. */
  list(options?: PageOptions & { revoked?: boolean }): Promise<Page<Key>>;
  edit(id: string, edit: KeyEdit): Promise<Key>;
  /** Replaces the key, and keeps all else. */
  rotate(id: string, options?: CreateOptions): Promise<NewKey>;
  revoke(id: string): Promise<void>;
  /** Deletes all that a revoked key has stored. */
  erase(id: string): Promise<void>;
  runs(id: string, options?: PageOptions & RunFilter): Promise<Page<Run>>;
  jobs(id: string, options?: PageOptions & JobFilter): Promise<Page<Job>>;
  /** Stops its runs and jobs, and pauses its schedules. */
  stop(id: string): Promise<WorkCounts>;
  usage(id: string, options?: Days): Promise<UsageReport>;
}

export interface OperatorApi {
  keys: KeysApi;
  /** Every key's totals, the revoked ones' too. */
  usage(options?: PageOptions & Days): Promise<Page<UsageOfKey>>;
  /** Newest first. */
  audit(options?: PageOptions & AuditFilter): Promise<Page<AuditEntry>>;
  pausedByRestore(): Promise<PausedWork[]>;
  /** Resumes all that a restore has paused, or the part that is named. */
  resume(request?: ResumeRequest): Promise<WorkCounts>;
}

export function operatorApi(transport: Transport): OperatorApi {
  return {
    keys: {
      create: (request, options) => transport.create("/keys", request, options),
      get: (id, options) => transport.json("GET", route`/keys/${id}`, options),
      list: (options) => pageOf(transport, "/keys", options),
      edit: (id, body) => transport.json("PATCH", route`/keys/${id}`, { body }),
      rotate: (id, options) => transport.create(route`/keys/${id}/rotate`, undefined, options),
      revoke: (id) => transport.command("DELETE", route`/keys/${id}`),
      erase: (id) => transport.command("DELETE", route`/keys/${id}/data`),
      runs: (id, options) => pageOf(transport, route`/keys/${id}/runs`, options),
      jobs: (id, options) => pageOf(transport, route`/keys/${id}/jobs`, options),
      stop: (id) => transport.json("POST", route`/keys/${id}/stop`),
      usage: (id, options) => transport.json("GET", route`/keys/${id}/usage`, { query: { ...options } }),
    },
    usage: (options) => pageOf(transport, "/usage/keys", options),
    audit: (options) => pageOf(transport, "/audit", options),
    pausedByRestore: () => allOf(transport, "/restore"),
    resume: (body = {}) => transport.json("POST", "/restore/resume", { body }),
  };
}
