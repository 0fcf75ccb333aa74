import { useEffect, useEffectEvent, useState } from "react";
import type { Session } from "../../contract/sessions.ts";
import { useApi, useGet } from "../api.ts";
import { forget, keep, recall } from "../kept.ts";

const SESSION_REFRESH_MS = 2000;

export interface Control {
  taken: boolean;
  /** The session has given up its browser, so the last picture is of a page that is gone. Taking over opens it again. */
  isClosed: boolean;
  take(): Promise<void>;
  handBack(): void;
}

/** A person's turn at the browser of the session or run at `path`. It ends with the view, and with the page. */
export function useControl(path: string, startsTaken: boolean, onError: (error: unknown) => void): Control {
  const { legwork } = useApi();
  const [taken, setTaken] = useState(false);
  const session = useGet<Session>(path.startsWith("/sessions/") ? path : undefined, () => SESSION_REFRESH_MS);
  const isClosed = session.data?.status === "idle";
  const slot = `control of ${path}`;

  async function take(): Promise<void> {
    await legwork.request("POST", `${path}/control`, { taken: true });
    keep(slot, true);
    await session.mutate();
    setTaken(true);
  }

  // If this does not get through, the next view of this browser does it.
  const release = useEffectEvent(() =>
    legwork.request("POST", `${path}/control`, { taken: false }).then(
      () => forget(slot),
      () => {},
    ),
  );
  const begin = useEffectEvent(() => {
    if (startsTaken) take().catch(onError);
    else if (recall(slot)) void release();
  });
  useEffect(() => begin(), []);

  useEffect(() => {
    if (!taken) return;
    const onLeaving = (): void => void release();
    addEventListener("pagehide", onLeaving);
    return () => {
      removeEventListener("pagehide", onLeaving);
      onLeaving();
    };
  }, [taken]);

  useEffect(() => {
    if (isClosed) setTaken(false);
  }, [isClosed]);

  return { taken, isClosed, take, handBack: () => setTaken(false) };
}
