import { domainToASCII } from "node:url";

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
