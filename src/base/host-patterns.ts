import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import { matchesDomain } from "./domains.ts";

/** A name, `*.domain` or a range of addresses, on one port or on all. */
export interface HostPattern {
  name?: string;
  range?: ReturnType<typeof ipaddr.parseCIDR>;
  port?: number;
}

export const withoutBrackets = (host: string): string => host.replace(/^\[(.*)\]$/, "$1");

/** The host as a URL spells it, so that 0x7f.1 and 2130706433 are both 127.0.0.1. */
export function canonicalHost(host: string): string {
  const spelled = isIP(host) === 6 ? `[${host}]` : host;
  return URL.parse(`http://${spelled}`)?.hostname ?? spelled;
}

function parseRange(text: string): HostPattern | undefined {
  const [, start = "", bits] = text.match(/^(.+)\/(\d+)$/) ?? [];
  // 198.18/15 is short for 198.18.0.0/15, though 198.18 alone would be 198.0.0.18.
  const isShort = /^\d+(\.\d+){0,2}$/.test(start);
  const address = isShort ? `${start}.0.0.0`.split(".", 4).join(".") : withoutBrackets(start);
  const cidr = `${address}/${bits}`;
  return isIP(address) && ipaddr.isValidCIDR(cidr) ? { range: ipaddr.parseCIDR(cidr) } : undefined;
}

function parseName(text: string): HostPattern | undefined {
  const name = canonicalHost(text);
  const isPlain = /^(\*\.)?[^@*?#\\]+$/.test(text) && (isIP(withoutBrackets(text)) !== 0 || !text.includes(":"));
  return isPlain && URL.canParse(`http://${name}`) ? { name } : undefined;
}

/** Undefined if the entry is no name, `*.domain` or range. */
export function parseHostPattern(entry: string): HostPattern | undefined {
  const [, host = entry, port] = isIP(entry) ? [] : (entry.match(/^(.+):(\d+)$/) ?? []);
  const pattern = host.includes("/") ? parseRange(host) : parseName(host);
  if (!pattern || port === undefined) return pattern;
  return Number(port) <= 65_535 ? { ...pattern, port: Number(port) } : undefined;
}

/** A name matches by its spelling alone. A range matches only a host that is an address. */
export function matchesHost(host: string, port: number, patterns: readonly HostPattern[]): boolean {
  const address = isIP(withoutBrackets(host)) ? ipaddr.parse(withoutBrackets(host)) : undefined;
  return patterns.some(({ name, range, port: only = port }) => {
    if (only !== port) return false;
    if (name) return matchesDomain(host, [name]);
    return range !== undefined && address?.kind() === range[0].kind() && address.match(range);
  });
}
