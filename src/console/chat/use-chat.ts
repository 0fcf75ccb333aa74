import { useState } from "react";
import { ApiError, type Page, type Run, type RunRequest } from "../../client/index.ts";
import { useApi, useGet } from "../api.ts";

const STORAGE_KEY = "legwork.session";
const TURNS_SHOWN = 30;

export interface Chat {
  sessionId: string | undefined;
  /** Oldest first. */
  runs: Run[];
  error: Error | undefined;
  send(request: RunRequest): Promise<void>;
  reload(): void;
  end(): Promise<void>;
}

const isGone = (error: unknown): boolean => error instanceof ApiError && error.status === 404;

/** A chat is one session, which this tab remembers across reloads. */
export function useChat(): Chat {
  const { legwork } = useApi();
  const [storedId, setStoredId] = useState(() => sessionStorage.getItem(STORAGE_KEY) ?? undefined);
  const stored = useGet(storedId && `/sessions/${storedId}`);
  const sessionId = isGone(stored.error) ? undefined : storedId;
  const { data, error, mutate } = useGet<Page<Run>>(sessionId && `/runs?sessionId=${sessionId}&limit=${TURNS_SHOWN}`);

  async function send(request: RunRequest): Promise<void> {
    const id = sessionId ?? (await legwork.sessions.create()).id;
    sessionStorage.setItem(STORAGE_KEY, id);
    try {
      await legwork.runs.create({ ...request, sessionId: id });
    } finally {
      setStoredId(id);
      // If the session has just expired, the next task starts a new one.
      void stored.mutate();
    }
    await mutate();
  }

  async function end(): Promise<void> {
    sessionStorage.removeItem(STORAGE_KEY);
    setStoredId(undefined);
    if (sessionId) await legwork.sessions.use(sessionId).close();
  }

  return { sessionId, runs: data?.data.toReversed() ?? [], error, send, reload: () => void mutate(), end };
}
