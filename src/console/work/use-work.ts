import { forget, useKept } from "../kept.ts";
import { storableWork, type WorkDraft, type WorkProps } from "./work-draft.ts";

export const WORK_KEEPING = { storable: storableWork };

/** A form's content, kept under `key` until it is dropped. */
export function useWork(key: string, initial: WorkDraft): { work: WorkProps; drop(): void } {
  const [draft, setDraft] = useKept(key, initial, WORK_KEEPING);
  return {
    work: { draft, onChange: (change) => setDraft((now) => ({ ...now, ...change })) },
    drop: () => forget(key),
  };
}
