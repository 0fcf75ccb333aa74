import { lookup as systemLookup } from "node:dns/promises";
import { isIP, isIPv4 } from "node:net";
import ipaddr from "ipaddr.js";
import { matchesDomain } from "../base/domains.ts";
import { LegworkError } from "../base/errors.ts";
import type { AddressPolicy } from "./types.ts";

export interface AddressPolicyOptions {
  /** `host` or `host:port`. An entry opens that name alone, not other names of the same address. */
  allowPrivateHosts: readonly string[];
  lookup?(host: string): Promise<string[]>;
}

const LOOPBACK_NAMES = ["*.localhost"];
const PRIVATE_NAMES = [...LOOPBACK_NAMES, "*.internal", "*.flycast"];
const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");
/** Azure serves its host agent from an address that looks public. */
const AZURE_HOST_AGENT = "168.63.129.16";

/** IPv6 forms that wrap an IPv4 address (mapped, NAT64, 6to4, Teredo) are never public, whatever they wrap. */
export function isPublicAddress(address: string): boolean {
  if (!isIP(address) || !ipaddr.isValid(address) || address === AZURE_HOST_AGENT) return false;
  const parsed = ipaddr.parse(address);
  if (parsed.kind() === "ipv4") return isIPv4(address) && parsed.range() === "unicast";
  return parsed.range() === "unicast" && parsed.match(GLOBAL_IPV6);
}

export const withoutBrackets = (host: string): string => host.replace(/^\[(.*)\]$/, "$1");

/** The host as a URL spells it, so that 0x7f.1 and 2130706433 are both 127.0.0.1. */
function canonicalHost(host: string): string {
  const spelled = isIP(host) === 6 ? `[${host}]` : host;
  return URL.parse(`http://${spelled}`)?.hostname ?? spelled;
}

function parseEntry(entry: string): { host: string; port?: number } {
  const [, host, port] = isIP(entry) ? [] : (entry.match(/^(.+):(\d+)$/) ?? []);
  return host ? { host: canonicalHost(host), port: Number(port) } : { host: canonicalHost(entry) };
}

async function lookupAll(host: string): Promise<string[]> {
  return (await systemLookup(host, { all: true })).map(({ address }) => address);
}

export function createAddressPolicy({ allowPrivateHosts, lookup = lookupAll }: AddressPolicyOptions): AddressPolicy {
  const entries = allowPrivateHosts.map(parseEntry);

  async function addressesOf(name: string): Promise<string[]> {
    if (isIP(withoutBrackets(name))) return [withoutBrackets(name)];
    if (matchesDomain(name, LOOPBACK_NAMES)) return ["127.0.0.1", "::1"];
    const found = await lookup(name).catch(() => []);
    if (found.length > 0) return found.toSorted((a, b) => isIP(a) - isIP(b));
    throw new LegworkError("navigation_failed", `The name ${name} was not found. Check the address.`);
  }

  return {
    async resolve(host, port) {
      const name = canonicalHost(host);
      const allowed = entries.some((entry) => (entry.port ?? port) === port && matchesDomain(name, [entry.host]));
      if (allowed) return addressesOf(name);
      const addresses = matchesDomain(name, PRIVATE_NAMES) ? [] : (await addressesOf(name)).filter(isPublicAddress);
      if (addresses.length > 0) return addresses;
      throw new LegworkError(
        "blocked_url",
        `${name} is not a public address. To reach it, the operator adds ${name}:${port} to ALLOW_PRIVATE_HOSTS.`,
      );
    },
  };
}
