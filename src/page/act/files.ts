import { elementOf } from "../dom/handles.ts";
import { hears } from "../dom/hook-link.ts";
import { declaredRole } from "../dom/roles.ts";
import { lineage, queryAll } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import type { Handle } from "../protocol.ts";

const looksLikePdf = (address: string): boolean => /^https?:.*\.pdf($|[?&#])|application(\/|%2F)pdf/i.test(address);

/** Why a file input would not take these files; empty if it would. */
export function refusesFiles(handle: Handle, names: string[]): string {
  const input = elementOf(handle);
  if (!(input instanceof HTMLInputElement)) return "is not a file input";
  if (names.length > 1 && !input.multiple) return "takes one file only";
  const accepted = input.accept.toLowerCase().split(/\s*,\s*/);
  const byEnding = accepted.every((kind) => kind.startsWith("."));
  const unfit = byEnding && names.some((name) => !accepted.some((ending) => name.toLowerCase().endsWith(ending)));
  return unfit ? `takes only ${input.accept}` : "";
}

/** A zone that takes dropped files and has no chooser to open. */
export function takesOnlyDrops(handle: Handle): boolean {
  const around = lineage(elementOf(handle))
    .slice(0, 4)
    .filter((at) => at !== document.body);
  return around.some((at) => hears(at, "drop")) && !around.some((at) => hears(at, "click") || declaredRole(at));
}

export function pdfLinkOf(handle: Handle): string | null {
  const link = elementOf(handle).closest("a");
  return link instanceof HTMLAnchorElement && looksLikePdf(link.href) ? link.href : null;
}

/** The address of the file that this document only shows: an embedded PDF, or an image or text opened by itself. */
export function shownFile(): string | null {
  if (!/html/.test(document.contentType)) return location.href.startsWith("http") ? location.href : null;
  const addresses = queryAll("embed[src],object[data]").flatMap((holder) => {
    const address = URL.parse(holder.getAttribute("src") ?? holder.getAttribute("data") ?? "", document.baseURI)?.href;
    return address && (holder.getAttribute("type") === "application/pdf" || looksLikePdf(address)) ? [address] : [];
  });
  return addresses[0] ?? null;
}

export const asksForPassword = (): boolean => queryAll("input[type=password]").some(isVisible);
