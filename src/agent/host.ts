import type { Redactor } from "../base/redactor.ts";
import type { BrowserState, Driver, FileBox, Lane } from "../browser/types.ts";
import type { FileInfo } from "../contract/actions.ts";
import type { Failure } from "../contract/errors.ts";
import type { RunEventData } from "../contract/events.ts";
import type { Run, RunRequest, RunWrite, Waiting } from "../contract/runs.ts";
import type { Message, SessionSetup } from "../contract/sessions.ts";
import type { ModelCall } from "../models/types.ts";
import type { WorkspaceFiles } from "../workspace/storage.ts";
import type { RunContext } from "./context.ts";

export interface Agent {
  /** Throws `invalid_request` for what can be known before a browser opens: a missing var or a bad URL. */
  check(request: RunRequest): void;
  /** Does the work. Every failure is an outcome; it throws only the reason of the host's signal. */
  run(request: RunRequest, host: RunHost): Promise<RunOutcome>;
  /** A run that has taken no step, for judging and learning what a person has done. */
  open(request: RunRequest, host: RunHost): RunContext;
}

export type RunOutcome = Pick<Run, "result" | "verified" | "evidence" | "error">;

export const failed = (error: Failure): RunOutcome => ({ result: null, verified: null, evidence: [], error });

type AgentEvent = "plan" | "thought" | "thought.delta" | "step.started" | "step.finished" | "verdict";

/** Where a sign-in began: the page, and the first field that it filled. */
export interface SignInForm {
  endpoint: string;
  field: string;
}

/** What is known of the login that a request's `signIn` gives. */
export interface Login {
  form?: SignInForm;
  /** The site has asked for it again. */
  hasLapsed?: boolean;
}

/** What a job tells the run of one of its items. */
export interface JobContext {
  /** An earlier run of the same item committed and was cut off, so this one only reads the record back. */
  onlyConfirms?: boolean;
  /** This run is no item's. It does the job's `signIn`, and nothing else. */
  onlySignsIn?: boolean;
  /** Set if the job signs in for its items. */
  login?: Login;
  /** The job waits for a site that is in this state, so the run ends as soon as it finds it so. */
  waitsForSite?: "busy" | "busy or down";
  /** The date that a value stands for, as YYYY-MM-DD and perhaps a time, where the job's file or its user has said so. */
  dateOf?(value: string): string | undefined;
  /** Tells the job of the vars that its recipe leaves aside. */
  reportIgnored?(names: string[]): void;
}

/** What a run is given by whoever started it. The host redacts all that it is handed. */
export interface RunHost extends JobContext {
  runId: string;
  tenantId: string;
  /** Set only if the run belongs to a session that outlives it. */
  sessionId?: string;
  setup: SessionSetup;
  jobId?: string;
  /** Aborts on a stop, at shutdown, and at `limits.timeoutMs` (later if the run has committed). */
  signal: AbortSignal;
  /** Aborts at `limits.timeoutMs`. The agent enforces the other limits. */
  timeIsUp: AbortSignal;
  /** The agent adds the run's secrets before anything else. */
  redactor: Redactor;
  driver: Driver;
  /** Another set of tabs on the run's own cookies, or on a copy of `state`. */
  openLane(state?: BrowserState): Promise<Lane>;
  files: FileBox & WorkspaceFiles;
  /** Kept with the run, but not listed among its files. */
  saveScreenshot(name: string, content: Blob): Promise<FileInfo>;
  /** The session's conversation before this run, oldest first. */
  messages(): Promise<Message[]>;
  /** Keeps order and does not wait for the store. `step.finished` also stores the step. */
  emit<Name extends AgentEvent>(event: Name, data: RunEventData[Name]): void;
  update(fields: Partial<Pick<Run, "via" | "recipeId" | "recipeNote">>): void;
  recordCall(call: ModelCall): void;
  /** Called before a model takes the run over. It throws, and aborts the signal, if the run is to start again later. */
  beforeModel?(): void;
  /** Stores `committed`; nothing may be sent before. `reportWrites` may clear it again. */
  expectWrite(): Promise<void>;
  /** Stores `committed` for good, for a write that the run's record of writes will not show. */
  commit(): Promise<void>;
  reportWrites(writes: RunWrite[], mayHaveSent: boolean): Promise<void>;
  isCommitted(): boolean;
  /** Whether `commit` has been called. */
  hasUnseenWrites(): boolean;
  /** Holds the run as `waiting` until someone answers. */
  ask(question: Pick<Waiting, "kind" | "message" | "action" | "values">): Promise<{ approve?: boolean; text?: string }>;
}
