export interface AddressPolicy {
  /** The address to connect to. Throws `blocked_url` if it is refused, `navigation_failed` if the name is unknown. */
  resolve(host: string, port: number): Promise<string>;
}

export interface EgressRules {
  blockedDomains?: string[];
  /** A session's own http(s) proxy, itself subject to the policy. */
  upstream?: string;
}

/** A loopback proxy that holds one browser to the policy. */
export interface EgressProxy {
  readonly port: number;
  setRules(rules: EgressRules): void;
  /** Why the latest request to this URL's host and port was refused or could not connect; undefined if it went through. */
  failureOf(url: URL): { code: "blocked_url" | "navigation_failed"; message: string } | undefined;
  close(): Promise<void>;
}
