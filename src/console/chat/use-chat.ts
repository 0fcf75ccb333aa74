import { ApiError, type Run, type RunRequest } from "../../client/index.ts";
import { useApi, useGet, useList } from "../api.ts";
import { recall, useKept } from "../kept.ts";
import { once } from "../once.ts";

const SESSION_KEY = "chat session";
const TURNS_A_PAGE = 30;
/** A run whose answer was lost, or that began before an outage, shows by the next look. */
const REFRESH_MS = 3000;

export interface Chat {
  sessionId: string | undefined;
  /** Oldest first. */
  runs: Run[];
  error: Error | undefined;
  /** Set while there are earlier turns. */
  showEarlier?(): void;
  /** Whether its browser has closed since it was last used, and with it whatever was typed on its page. */
  hasLostPage(): Promise<boolean>;
  /** Gives the chat its session, unless it has one. */
  open(): Promise<string>;
  send(request: RunRequest): Promise<Run>;
  reload(): void;
  end(): Promise<void>;
}

const isGone = (error: unknown): boolean => error instanceof ApiError && error.status === 404;

export const chatSessionId = (): string | undefined => recall(SESSION_KEY);

/** A chat is one session, which this tab remembers across reloads. */
export function useChat(): Chat {
  const { legwork } = useApi();
  const [storedId, setStoredId] = useKept<string | undefined>(SESSION_KEY, undefined);
  const stored = useGet(storedId && `/sessions/${storedId}`);
  const sessionId = isGone(stored.error) ? undefined : storedId;
  const list = useList<Run>(sessionId && `/runs?sessionId=${sessionId}&limit=${TURNS_A_PAGE}`, REFRESH_MS);

  async function open(): Promise<string> {
    const id = sessionId ?? (await once("chat session", (options) => legwork.sessions.create({}, options))).id;
    setStoredId(id);
    return id;
  }

  async function send(request: RunRequest): Promise<Run> {
    const id = await open();
    try {
      return await once(`task in ${id}`, (options) => legwork.runs.create({ ...request, sessionId: id }, options));
    } catch (error) {
      if (!isGone(error)) throw error;
      setStoredId(undefined);
      throw new Error("This chat's browser has closed, so nothing was sent. Press Run to go on in a new one.");
    } finally {
      void list.reload();
    }
  }

  async function hasLostPage(): Promise<boolean> {
    const session = sessionId === undefined ? undefined : await legwork.sessions.get(sessionId).catch(() => undefined);
    return session?.status === "idle";
  }

  async function end(): Promise<void> {
    if (sessionId) await legwork.sessions.use(sessionId).close();
    setStoredId(undefined);
  }

  const { items = [], error, loadMore } = list;
  return {
    sessionId,
    runs: items.toReversed(),
    error,
    showEarlier: loadMore,
    hasLostPage,
    open,
    send,
    reload: () => void list.reload(),
    end,
  };
}
