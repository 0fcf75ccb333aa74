import type { Socket } from "node:net";
import { getCACertificates, type SecureContextOptions } from "node:tls";
import { matchesDomain } from "../base/domains.ts";
import { LegworkError } from "../base/errors.ts";
import { withoutBrackets } from "../base/host-patterns.ts";
import { identityOf } from "./certificates.ts";
import { connectionFailure } from "./failures.ts";
import { askForTunnel, dial, portOf, proxyHeaders, secure } from "./sockets.ts";
import type { AddressPolicy, EgressRules, Network } from "./types.ts";

const MAX_ADDRESSES_TRIED = 3;

export const PLAIN_NETWORK: Network = { authorities: [], identities: [], proxyFor: () => undefined };

/** The only way out: every socket it gives leads to a host that the policy has just passed. */
export interface Route {
  /** A stream of bytes to the URL's host and port, through the upstream proxies if there are any. */
  tunnel(url: URL, signal?: AbortSignal): Promise<Socket>;
  /** A socket on which to send an HTTP request for this URL, addressed as `envelope` says. */
  open(url: URL, signal?: AbortSignal): Promise<Socket>;
  /** An upstream proxy takes a plain-http request with the whole URL as its path, and with its own credentials. */
  envelope(url: URL, path: string): { path: string; headers: Record<string, string>; proxyName?: string };
  /** The client certificate to show to this URL's host. */
  keysFor(url: URL): SecureContextOptions | undefined;
  /** Starts TLS on a tunnel, with that certificate and every trusted authority. */
  secure(tunnel: Socket, url: URL, signal?: AbortSignal): Promise<Socket>;
}

interface Upstream {
  url: URL;
  /** For messages. */
  name: string;
  connect(signal: AbortSignal | undefined): Promise<Socket>;
}

export function createRoute(policy: AddressPolicy, rules: EgressRules, network = PLAIN_NETWORK): Route {
  const { blockedDomains = [], upstream, clientCertificates = [] } = rules;
  const identities = [...clientCertificates.map(identityOf), ...network.identities];
  const keysFor: Route["keysFor"] = (url) =>
    identities.find(({ domains }) => matchesDomain(url.hostname, domains))?.keys;

  function secureFor(socket: Socket, url: URL, signal?: AbortSignal): Promise<Socket> {
    const { authorities } = network;
    const trust = authorities.length > 0 && { ca: [...getCACertificates(), ...authorities] };
    return secure(socket, url, { ...trust, ...keysFor(url) }, signal);
  }

  /** The operator chose it, so the policy does not apply to it. */
  function operatorsProxy(destination: URL, isTunnel: boolean): Upstream | undefined {
    const url = network.proxyFor(destination, isTunnel);
    if (!url) return undefined;
    const connect: Upstream["connect"] = (signal) => dial(withoutBrackets(url.hostname), portOf(url), signal);
    return { url, name: "the proxy in HTTPS_PROXY or HTTP_PROXY", connect };
  }

  /** A session's own proxy is a destination like any other, so it may lie behind the operator's. */
  function proxyFor(destination: URL, isTunnel: boolean): Upstream | undefined {
    if (upstream === undefined) return operatorsProxy(destination, isTunnel);
    const url = URL.parse(upstream);
    if (!url || !/^https?:$/.test(url.protocol)) {
      throw new LegworkError("blocked_url", "The session's proxy must be an http or https URL.");
    }
    return { url, name: "the session's proxy", connect: (signal) => tunnelVia(operatorsProxy(url, true), url, signal) };
  }

  async function dialChecked(url: URL, signal: AbortSignal | undefined): Promise<Socket> {
    const port = portOf(url);
    const errors: unknown[] = [];
    for (const host of (await policy.resolve(url.hostname, port)).slice(0, MAX_ADDRESSES_TRIED)) {
      signal?.throwIfAborted();
      try {
        return await dial(host, port, signal);
      } catch (error) {
        errors.push(error);
      }
    }
    throw connectionFailure(url, errors[0]);
  }

  /** Connects to the destination, or to a proxy in its place. */
  async function firstHop(proxy: Upstream | undefined, url: URL, signal: AbortSignal | undefined): Promise<Socket> {
    if (!proxy) return dialChecked(url, signal);
    await policy.checkForProxy(url.hostname, portOf(url));
    try {
      const socket = await proxy.connect(signal);
      return proxy.url.protocol === "https:" ? await secureFor(socket, proxy.url, signal) : socket;
    } catch (error) {
      const { code, message } = connectionFailure(proxy.url, error);
      throw new LegworkError(code, `Legwork cannot use ${proxy.name}. ${message}`);
    }
  }

  async function tunnelVia(proxy: Upstream | undefined, url: URL, signal: AbortSignal | undefined): Promise<Socket> {
    const socket = await firstHop(proxy, url, signal);
    return proxy ? askForTunnel(socket, proxy, url, signal) : socket;
  }

  function refuseBlocked({ hostname }: URL): void {
    if (!matchesDomain(hostname, blockedDomains)) return;
    throw new LegworkError("blocked_url", `${hostname} is in this session's blockedDomains.`);
  }

  async function tunnel(url: URL, signal?: AbortSignal): Promise<Socket> {
    refuseBlocked(url);
    return tunnelVia(proxyFor(url, true), url, signal);
  }

  return {
    tunnel,
    keysFor,
    secure: secureFor,
    async open(url, signal) {
      if (url.protocol === "https:") return secureFor(await tunnel(url, signal), url, signal);
      refuseBlocked(url);
      return firstHop(proxyFor(url, false), url, signal);
    },
    envelope(url, path) {
      const proxy = url.protocol === "http:" ? proxyFor(url, false) : undefined;
      if (!proxy) return { path, headers: {} };
      return { path: url.origin + path, headers: proxyHeaders(proxy.url), proxyName: proxy.name };
    },
  };
}
