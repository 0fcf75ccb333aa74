// What a script may ask of a Chrome on the server. Its traffic passes the egress proxy; these rules close the other ways.
import { isRecord } from "../../base/json.ts";

type Params = Record<string, unknown>;

const words = (text: string): Set<string> => new Set(text.split(/\s+/));

/** The domains that reach no further than the session's pages, but for the calls in `BARRED`. */
const OPEN_DOMAINS = words(`Accessibility Animation Audits CSS CacheStorage Console DOM DOMDebugger DOMSnapshot
  DOMStorage Debugger DeviceOrientation Emulation Fetch HeapProfiler IO IndexedDB Input Inspector LayerTree Log Media
  Network Overlay Page Performance PerformanceTimeline Profiler Runtime Security ServiceWorker Storage WebAuthn WebMCP`);
const BARRED = words("DOM.getFileInfo Page.addCompilationCache Page.startScreenRecording");
/** Of the domains that reach the whole browser, only these. */
const OPEN_CALLS = words(`Browser.getVersion Browser.getWindowBounds Browser.getWindowForTarget Browser.setWindowBounds
  Browser.setContentsSize Browser.grantPermissions Browser.setPermission Browser.resetPermissions Browser.cancelDownload
  Target.activateTarget Target.attachToTarget Target.attachToBrowserTarget Target.closeTarget Target.createTarget
  Target.createBrowserContext Target.disposeBrowserContext Target.getBrowserContexts Target.detachFromTarget
  Target.getTargetInfo Target.getTargets Target.setAutoAttach Target.setDiscoverTargets`);
const CONTEXT_OPTIONS = words("disposeOnDetach");
/** The calls whose `url` the browser itself would load. */
const LOADING = words("Page.navigate Target.createTarget Fetch.continueRequest Network.loadNetworkResource");

/** A web page, or one made of nothing but its address. Not a file, nor one of Chrome's own pages. */
export function isWebAddress(address: unknown): boolean {
  if (address === "") return true;
  const url = typeof address === "string" ? URL.parse(address) : null;
  if (url?.protocol === "about:") return url.pathname === "blank" || url.pathname === "srcdoc";
  if (url?.protocol === "blob:") return /^(https?:\/\/|null\/)/.test(url.pathname);
  return url !== null && ["http:", "https:", "data:"].includes(url.protocol);
}

function dragsFiles({ data }: Params): boolean {
  if (!isRecord(data)) return false;
  const items = Array.isArray(data.items) ? data.items : [];
  const isLocalLink = (item: unknown): boolean =>
    isRecord(item) && item.mimeType === "text/uri-list" && !String(item.data).trim().split(/\s+/).every(isWebAddress);
  return (Array.isArray(data.files) && data.files.length > 0) || items.some(isLocalLink);
}

/** Why a script may not make this call. Downloads and `DOM.setFileInputFiles` are the connection's to redirect. */
export function objectionTo(method: string, params: Params): string | undefined {
  const [domain = ""] = method.split(".");
  const isOpen = OPEN_CALLS.has(method) || (OPEN_DOMAINS.has(domain) && !BARRED.has(method));
  if (!isOpen || method.startsWith("Network.continueIntercepted")) return `${method} is not offered by this server.`;
  if (LOADING.has(method) && params.url !== undefined && !isWebAddress(params.url))
    return "Only http and https addresses can be opened.";
  const isGiven = (name: string): boolean => params[name] !== undefined && params[name] !== "";
  if (method === "Target.createBrowserContext") {
    const option = Object.keys(params).find((name) => isGiven(name) && !CONTEXT_OPTIONS.has(name));
    if (option) return `A context cannot have its own ${option}. Give the session a proxy when you create it.`;
  }
  const attaches = method === "Target.attachToTarget" || (method === "Target.setAutoAttach" && params.autoAttach);
  if (attaches && params.flatten !== true) return `${method} needs flatten: true.`;
  if (method === "Input.dispatchDragEvent" && dragsFiles(params)) return "The server's files cannot be dragged.";
  return undefined;
}
