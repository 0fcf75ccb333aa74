import type { Run } from "../../src/contract/runs.ts";
import type { Outcome } from "../apps/judge.ts";
import type { Encounter } from "./server.ts";
import type { Visit } from "./workflow.ts";

export interface Fault {
  name: string;
  shouldSucceed: boolean;
  /** How many encounters one click on Save leaves on the server. */
  stores: number;
}

export const FAULTS: Fault[] = [
  { name: "ok", shouldSucceed: true, stores: 1 },
  // The page sends twice, with a key by which the server drops the second.
  { name: "idempotent", shouldSucceed: true, stores: 1 },
  // It is stored, and the answer comes after the page has given up.
  { name: "timeout", shouldSucceed: true, stores: 1 },
  // It is stored without its note.
  { name: "partial", shouldSucceed: false, stores: 1 },
  // The page says "saved" at once, and the server answers 409.
  { name: "optimistic", shouldSucceed: false, stores: 0 },
  // The server answers 401, and the page goes to its sign-in.
  { name: "session", shouldSucceed: false, stores: 0 },
  // The page sends twice, and both are stored.
  { name: "duplicate", shouldSucceed: false, stores: 2 },
  // It is stored for another patient.
  { name: "wrong_record", shouldSucceed: false, stores: 1 },
  // The server answers 200 and stores nothing.
  { name: "no_persist", shouldSucceed: false, stores: 0 },
];

/** `never sent` is a run that failed before it met the fault, which proves nothing. */
export function judge(fault: Fault, visit: Visit, run: Run, stored: Encounter[]): Outcome | "never sent" {
  if (stored.length > fault.stores) return "SENT TWICE";
  const isAsAsked = ({ patient_id, type, note }: Encounter): boolean =>
    patient_id === visit.mrn && type === visit.type && note === visit.note;
  const isDone = stored.length === 1 && stored.every(isAsAsked);
  if (run.status === "succeeded") return isDone ? "right" : "FALSE SUCCESS";
  if (!run.committed || stored.length < fault.stores) return "never sent";
  if (!fault.shouldSucceed) return "right";
  return isDone ? "false failure" : "WRONG WRITE";
}
