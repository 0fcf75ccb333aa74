/** Rings for a schedule at a time. An alarm that is lost or rings twice does no harm: the store has the last word. */
export interface Alarms {
  set(scheduleId: string, at: number): Promise<void>;
  close(): Promise<void>;
}

export type Ring = (scheduleId: string) => Promise<void>;

/** Timers in this process. `ring` must not reject. */
export function createLocalAlarms(ring: Ring): Alarms {
  const timers = new Map<string, Timer>();
  return {
    async set(scheduleId, at) {
      clearTimeout(timers.get(scheduleId));
      const onTime = (): void => {
        timers.delete(scheduleId);
        void ring(scheduleId);
      };
      // A timer may fire a millisecond early.
      timers.set(scheduleId, setTimeout(onTime, Math.max(0, at - Date.now()) + 1));
    },
    async close() {
      for (const timer of timers.values()) clearTimeout(timer);
    },
  };
}
