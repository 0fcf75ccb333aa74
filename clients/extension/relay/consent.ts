import { nameOfSite, siteOf } from "../state.ts";

/** The user's word on sites, as it holds for one handed-over tab. */
export interface Consent {
  allows(site: string): boolean;
  /** The sites that are never allowed. */
  barred(): string[];
  /** Asks the user, unless they have decided. False if they say no, or nothing in time. */
  ask(site: string): Promise<boolean>;
  /** Tells the user of a frame that was left out. */
  mention(site: string): void;
}

export const notAllowed = (address: string): string =>
  `You have not allowed Legwork on ${nameOfSite(siteOf(address) ?? address)}. Allow it in the panel, then try again.`;

export class SiteRefused extends Error {
  constructor(address: string) {
    super(notAllowed(address));
  }
}

/** A document of no site may be shown if it is blank or the browser's error page, but not if it is a file. */
export function mayShow(consent: Consent, address: string): boolean {
  const site = siteOf(address);
  return site ? consent.allows(site) : /^$|^:$|^(about|data|chrome-error):|^blob:null\//.test(address);
}
