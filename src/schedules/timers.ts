/** Fires for a schedule at a time. A timer that is lost or fires twice does no harm: the store has the last word. */
export interface Timers {
  set(scheduleId: string, at: number): Promise<void>;
  close(): Promise<void>;
}

export type OnDue = (scheduleId: string) => Promise<void>;

/** Timers in this process. `onDue` must not reject. */
export function createLocalTimers(onDue: OnDue): Timers {
  const timers = new Map<string, Timer>();
  return {
    async set(scheduleId, at) {
      clearTimeout(timers.get(scheduleId));
      const onTime = (): void => {
        timers.delete(scheduleId);
        void onDue(scheduleId);
      };
      // A timer may fire a millisecond early.
      timers.set(scheduleId, setTimeout(onTime, Math.max(0, at - Date.now()) + 1));
    },
    async close() {
      for (const timer of timers.values()) clearTimeout(timer);
    },
  };
}
