// All that a server hears of a handed-over tab.
import type { Params } from "./calls.ts";

export const EVENTS = new Set([
  "Fetch.authRequired",
  "Fetch.requestPaused",
  "Input.dragIntercepted",
  "Inspector.targetCrashed",
  "Network.loadingFailed",
  "Network.loadingFinished",
  "Network.requestWillBeSent",
  "Network.responseReceived",
  "Network.webSocketClosed",
  "Network.webSocketCreated",
  "Network.webSocketFrameReceived",
  "Network.webSocketFrameSent",
  "Page.domContentEventFired",
  "Page.downloadWillBegin",
  "Page.fileChooserOpened",
  "Page.frameAttached",
  "Page.frameDetached",
  "Page.frameNavigated",
  "Page.frameRequestedNavigation",
  "Page.frameResized",
  "Page.frameStartedNavigating",
  "Page.frameStoppedLoading",
  "Page.javascriptDialogClosed",
  "Page.javascriptDialogOpening",
  "Page.navigatedWithinDocument",
  "Page.screencastFrame",
  "Page.windowOpen",
  "Runtime.bindingCalled",
  "Runtime.executionContextCreated",
  "Runtime.executionContextDestroyed",
  "Runtime.executionContextsCleared",
]);

/** The only headers that the server reads. So no cookie passes, nor a token in a header of the site's own naming. */
const isPassedHeader = (name: unknown): boolean => /^(content-type|content-disposition|retry-after)$/i.test(`${name}`);

function passedHeaders(headers: unknown): unknown {
  if (Array.isArray(headers)) return headers.filter((header) => isPassedHeader(header?.name));
  return Object.fromEntries(Object.entries(Object(headers)).filter(([name]) => isPassedHeader(name)));
}

/** An event's parameters without cookies, wherever Chrome may put them. */
export function withoutCookies(params: Params): Params {
  const entries = Object.entries(params).flatMap(([name, value]): [string, unknown][] => {
    if (/cookie|headersText|^initiator$/i.test(name)) return [];
    if (/headers$/i.test(name)) return [[name, passedHeaders(value)]];
    const isNested = typeof value === "object" && value !== null && !Array.isArray(value);
    return [[name, isNested ? withoutCookies({ ...value }) : value]];
  });
  return Object.fromEntries(entries);
}
