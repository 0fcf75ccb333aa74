import { domainToASCII } from "node:url";
import { getDomain } from "tldts";

const canonical = (host: string): string => (domainToASCII(host) || host.toLowerCase()).replace(/\.$/, "");

/** Host names match exactly, on any port; `*.example.com` is example.com and its subdomains. */
export function matchesDomain(host: string, patterns: readonly string[]): boolean {
  const name = canonical(host);
  return patterns.some((pattern) => {
    if (!pattern.startsWith("*.")) return name === canonical(pattern);
    const parent = canonical(pattern.slice(2));
    return name === parent || name.endsWith(`.${parent}`);
  });
}

/** Whether two addresses belong to one site: shop.example.co.uk and example.co.uk do, and other.co.uk does not. */
export function isSameSite(a: string, b: string): boolean {
  const siteOf = (url: string): string | undefined =>
    getDomain(url, { allowPrivateDomains: true }) ?? URL.parse(url)?.hostname;
  return siteOf(a) === siteOf(b);
}
