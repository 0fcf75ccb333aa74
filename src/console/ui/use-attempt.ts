import { useRef, useState } from "react";

export interface Attempt {
  busy: boolean;
  error: Error | undefined;
  /** Does nothing while an earlier one is under way. */
  attempt(work: () => unknown): Promise<void>;
}

export const asError = (thrown: unknown): Error => (thrown instanceof Error ? thrown : new Error(String(thrown)));

/** Runs what a button asks for, and keeps its failure for showing. */
export function useAttempt(): Attempt {
  const [state, setState] = useState<Omit<Attempt, "attempt">>({ busy: false, error: undefined });
  const isUnderWay = useRef(false);
  async function attempt(work: () => unknown): Promise<void> {
    if (isUnderWay.current) return;
    isUnderWay.current = true;
    setState({ busy: true, error: undefined });
    try {
      await work();
      setState({ busy: false, error: undefined });
    } catch (error) {
      setState({ busy: false, error: asError(error) });
    } finally {
      isUnderWay.current = false;
    }
  }
  return { ...state, attempt };
}
