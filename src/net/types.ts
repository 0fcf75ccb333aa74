import type { SecureContextOptions } from "node:tls";
import type { ClientCertificate } from "../contract/sessions.ts";

export interface AddressPolicy {
  /** The addresses to connect to, best first. Throws `blocked_url`, or `navigation_failed` if the name is unknown. */
  resolve(host: string, port: number): Promise<string[]>;
  /** For a host that a proxy will look up itself. Throws `blocked_url` as far as this machine can tell. */
  checkForProxy(host: string, port: number): Promise<void>;
}

/**
 * The operator's proxy and certificates, for all traffic to addresses that users and pages choose.
 */
export interface Network {
  /** Private certificate authorities, as PEM. */
  authorities: string[];
  identities: Identity[];
  proxyFor(url: URL, isTunnel: boolean): URL | undefined;
}

/** A client certificate, and the hosts that it is shown to. */
export interface Identity {
  domains: string[];
  keys: SecureContextOptions;
}

/** The answer to a Basic or Digest challenge from one of these hosts. */
export interface HttpLogin {
  username: string;
  password: string;
  domains: string[];
}

export interface EgressRules {
  blockedDomains?: string[];
  /** A session's own http(s) proxy, itself subject to the policy. */
  upstream?: string;
  clientCertificates?: ClientCertificate[];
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
