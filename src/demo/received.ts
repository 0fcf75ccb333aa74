/** What visitors have done on the site, oldest first: the truth to hold a run's claims against. */
export interface Received {
  intakes: Record<string, string>[];
  /** The address of each account that signed in. */
  signIns: string[];
  /** The number of each invoice that was fetched. */
  downloads: string[];
}

export type Recorder = <Kind extends keyof Received>(kind: Kind, entry: Received[Kind][number]) => void;
