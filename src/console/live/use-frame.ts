import { useEffect, useState, useSyncExternalStore } from "react";
import { streamEvents } from "../../client/stream.ts";
import type { LiveFrame } from "../../contract/live.ts";
import { reconnecting, useApi } from "../api.ts";
import { asError } from "../ui/use-attempt.ts";

function onVisibilityChange(listener: () => void): () => void {
  document.addEventListener("visibilitychange", listener);
  return () => document.removeEventListener("visibilitychange", listener);
}

/** The latest picture of a session's or a run's browser. The stream is open only while this tab is in view. */
export function useFrame(path: string): { frame?: LiveFrame; error?: Error } {
  const { transport } = useApi();
  const hidden = useSyncExternalStore(onVisibilityChange, () => document.hidden);
  const [state, setState] = useState<ReturnType<typeof useFrame>>({});
  useEffect(() => {
    if (hidden) return;
    const leaving = new AbortController();
    const watch = async (): Promise<void> => {
      const events = streamEvents<{ event: string; data: LiveFrame }>(transport, `${path}/live`, undefined, leaving);
      for await (const { event, data } of events) if (event === "frame") setState({ frame: data });
    };
    reconnecting(watch, leaving.signal).catch(
      (thrown: unknown) => leaving.signal.aborted || setState({ error: asError(thrown) }),
    );
    return () => leaving.abort();
  }, [transport, path, hidden]);
  return state;
}
