import { getCACertificates, setDefaultCACertificates } from "node:tls";
import { type HostPattern, matchesHost, parseHostPattern } from "../base/host-patterns.ts";
import { changeEnvironment, type Settings } from "../base/settings.ts";
import { readAuthorities, readIdentity } from "./certificates.ts";
import { portOf } from "./sockets.ts";
import type { Network } from "./types.ts";

const LOOPBACK = ["localhost", "*.localhost", "127.0.0.0/8", "::1"];

/** In NO_PROXY a name covers its subdomains, with or without a leading dot. Other programs' entries are passed over. */
function patternsOf(entries: string[]): HostPattern[] {
  return entries
    .flatMap((entry) => [entry, `*.${entry.replace(/^\*?\./, "")}`])
    .flatMap((entry) => parseHostPattern(entry) ?? []);
}

const loopback = patternsOf(LOOPBACK);
const isLoopback = (url: URL): boolean => matchesHost(url.hostname, portOf(url), loopback);

function authoritiesOf({ EXTRA_CA_CERTS, NODE_EXTRA_CA_CERTS }: Settings): string[] {
  if (EXTRA_CA_CERTS) return readAuthorities("EXTRA_CA_CERTS", EXTRA_CA_CERTS);
  // This one is set for other programs too, and they start even if its file is missing.
  const isThere = NODE_EXTRA_CA_CERTS && Bun.file(NODE_EXTRA_CA_CERTS).size > 0;
  return isThere ? readAuthorities("NODE_EXTRA_CA_CERTS", NODE_EXTRA_CA_CERTS) : [];
}

/** The operator's proxy and certificates, for the traffic that users and pages aim. Throws for a wrong file. */
export function readNetwork(settings: Settings): Network {
  const { HTTPS_PROXY, HTTP_PROXY, NO_PROXY } = settings;
  const direct = patternsOf(NO_PROXY);
  return {
    authorities: authoritiesOf(settings),
    identities: settings.CLIENT_CERTS.map((entry) => readIdentity(entry, settings.CLIENT_CERTS_SECRET)),
    proxyFor(url, isTunnel) {
      const proxy = URL.parse((isTunnel ? (HTTPS_PROXY ?? HTTP_PROXY) : (HTTP_PROXY ?? HTTPS_PROXY)) ?? "");
      if (!proxy || NO_PROXY.includes("*") || matchesHost(url.hostname, portOf(url), direct)) return undefined;
      // To a proxy on another machine, localhost is that machine.
      return isLoopback(url) && !isLoopback(proxy) ? undefined : proxy;
    },
  };
}

/**
 * Makes Legwork's own calls, as to models, use the same proxy and authorities. Throws for a wrong
 * file.
 */
export function configureOwnCalls(settings: Settings): void {
  const { HTTPS_PROXY, HTTP_PROXY, NO_PROXY, EXTRA_CA_CERTS } = settings;
  const { authorities } = readNetwork(settings);
  if (EXTRA_CA_CERTS) setDefaultCACertificates([...new Set([...getCACertificates(), ...authorities])]);
  if (!HTTPS_PROXY && !HTTP_PROXY) return;
  const direct = NO_PROXY.includes("*") ? "*" : [...new Set([...NO_PROXY, ...LOOPBACK])].join();
  const values = Object.entries({ HTTPS_PROXY: HTTPS_PROXY ?? HTTP_PROXY, HTTP_PROXY, NO_PROXY: direct });
  changeEnvironment(Object.fromEntries([...values, ...values.map(([name, value]) => [name.toLowerCase(), value])]));
}
