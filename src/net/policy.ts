import { lookup as systemLookup } from "node:dns/promises";
import { isIP, isIPv4 } from "node:net";
import ipaddr from "ipaddr.js";
import { matchesDomain } from "../base/domains.ts";
import { LegworkError } from "../base/errors.ts";
import { canonicalHost, matchesHost, parseHostPattern, withoutBrackets } from "../base/host-patterns.ts";
import type { AddressPolicy } from "./types.ts";

export interface AddressPolicyOptions {
  /** A name opens that name alone, not other names of the same address. A range opens all that resolves into it. */
  allowPrivateHosts: readonly string[];
  lookup?(host: string): Promise<string[]>;
}

const LOOPBACK_NAMES = ["*.localhost"];
const PRIVATE_NAMES = [...LOOPBACK_NAMES, "*.internal", "*.flycast"];
const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");
/** Azure serves its host agent from an address that looks public. */
const AZURE_HOST_AGENT = "168.63.129.16";
/** Some VPNs and proxies answer every name with an address from here, and route it themselves. */
const FAKE_RANGE = "198.18.0.0/15";
const FAKE_ADDRESSES = [{ range: ipaddr.parseCIDR(FAKE_RANGE) }];

/** IPv6 forms that wrap an IPv4 address (mapped, NAT64, 6to4, Teredo) are never public, whatever they wrap. */
export function isPublicAddress(address: string): boolean {
  if (!isIP(address) || !ipaddr.isValid(address) || address === AZURE_HOST_AGENT) return false;
  const parsed = ipaddr.parse(address);
  if (parsed.kind() === "ipv4") return isIPv4(address) && parsed.range() === "unicast";
  return parsed.range() === "unicast" && parsed.match(GLOBAL_IPV6);
}

async function lookupAll(host: string): Promise<string[]> {
  return (await systemLookup(host, { all: true })).map(({ address }) => address);
}

export function createAddressPolicy({ allowPrivateHosts, lookup = lookupAll }: AddressPolicyOptions): AddressPolicy {
  const entries = allowPrivateHosts.flatMap((entry) => parseHostPattern(entry) ?? []);
  const ranges = entries.filter(({ range }) => range);

  async function addressesOf(name: string): Promise<string[]> {
    if (isIP(withoutBrackets(name))) return [withoutBrackets(name)];
    if (matchesDomain(name, LOOPBACK_NAMES)) return ["127.0.0.1", "::1"];
    const found = await lookup(name).catch(() => []);
    if (found.length > 0) return found.toSorted((a, b) => isIP(a) - isIP(b));
    throw new LegworkError("navigation_failed", `The name ${name} was not found. Check the address.`);
  }

  function refusal(name: string, port: number, addresses: string[] = []): LegworkError {
    const isFake = addresses.some((address) => matchesHost(address, port, FAKE_ADDRESSES));
    const entry = isFake ? `${FAKE_RANGE}, from which a VPN's or proxy's DNS has answered,` : `${name}:${port}`;
    const advice = `To reach it, the operator adds ${entry} to ALLOW_PRIVATE_HOSTS.`;
    return new LegworkError("blocked_url", `${name} is not a public address. ${advice}`);
  }

  async function resolve(host: string, port: number): Promise<string[]> {
    const name = canonicalHost(host);
    if (matchesHost(name, port, entries)) return addressesOf(name);
    const isPrivateName = matchesDomain(name, PRIVATE_NAMES);
    if (isPrivateName && ranges.length === 0) throw refusal(name, port);
    const found = await addressesOf(name).catch((error: unknown) => (isPrivateName ? [] : Promise.reject(error)));
    const isOpen = (address: string): boolean =>
      matchesHost(address, port, ranges) || (!isPrivateName && isPublicAddress(address));
    if (found.some(isOpen)) return found.filter(isOpen);
    throw refusal(name, port, found);
  }

  return {
    resolve,
    async checkForProxy(host, port) {
      const name = canonicalHost(host);
      await resolve(name, port).catch((error: unknown) => {
        if (!(error instanceof LegworkError) || error.code !== "navigation_failed") throw error;
        // The proxy may know names that this machine does not. One without a dot can only be on the proxy's own network.
        if (!/\../.test(name) && !matchesHost(name, port, entries)) throw refusal(name, port);
      });
    },
  };
}
