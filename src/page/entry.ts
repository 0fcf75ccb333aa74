import { listenForPresses } from "./act/press-guard.ts";
import { api } from "./api.ts";
import { elementOf, frameIds, GoneError, refs } from "./dom/handles.ts";
import { adoptRoot, linkToHook } from "./dom/hook-link.ts";
import { defineSafeNames } from "./dom/safe-names.ts";
import { setSecrets } from "./dom/secrets.ts";
import { recordSightings } from "./find/sightings.ts";
import { namesOfFrame } from "./names/frame-names.ts";
import type { Reply, Request } from "./protocol.ts";
import { hearChooser, record } from "./record/record.ts";

/** A larger document is not searched for shadow roots that came in its HTML, since that means copying all of it. */
const MAX_PROBED_ELEMENTS = 8000;

async function call(json: string): Promise<string> {
  const request: Request = JSON.parse(json);
  refs.next = Math.max(refs.next, request.nextRef);
  setSecrets(request.secrets);
  recordSightings();
  const reply: Reply<unknown> = { value: null, nextRef: 0 };
  try {
    reply.value = await Reflect.apply(Reflect.get(api, request.method), undefined, request.args);
  } catch (error) {
    if (!(error instanceof GoneError)) throw error;
    reply.gone = true;
  }
  return JSON.stringify({ ...reply, nextRef: refs.next });
}

defineSafeNames();
linkToHook();
listenForPresses();
// The rest take or give DOM nodes, which only the DevTools protocol can pass.
const legwork = {
  call,
  elementOf,
  adoptRoot,
  record,
  hearChooser,
  ownFrame(owner: Element, id: string): string {
    frameIds.set(owner, id);
    return JSON.stringify(namesOfFrame(owner));
  },
  toProbe(): Document | "later" | "never" {
    if (document.readyState === "loading") return "later";
    return document.getElementsByTagName("*")[MAX_PROBED_ELEMENTS] ? "never" : document;
  },
};
Object.defineProperty(globalThis, "legwork", { value: legwork, configurable: true });
