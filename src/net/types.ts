export interface AddressPolicy {
  /** The addresses to connect to, best first. Throws `blocked_url`, or `navigation_failed` if the name is unknown. */
  resolve(host: string, port: number): Promise<string[]>;
}

export interface EgressRules {
  blockedDomains?: string[];
  /** A session's own http(s) proxy, itself subject to the policy. */
  upstream?: string;
}

export interface EgressFailure {
  code: "blocked_url" | "navigation_failed";
  message: string;
}

/** A loopback proxy that holds one browser to the policy. */
export interface EgressProxy {
  readonly port: number;
  /** Also cuts the connections that were made under the earlier rules. */
  setRules(rules: EgressRules): void;
  /** Why the latest request to this URL's host and port was refused or could not connect; undefined if it went through. */
  failureOf(url: URL): EgressFailure | undefined;
  close(): Promise<void>;
}
