// All that a server may ask of a handed-over tab. What is not named here does not pass, be it a call or a parameter.

export type Params = Record<string, unknown>;

const KEY = "type key code windowsVirtualKeyCode modifiers text unmodifiedText commands";
const MOUSE = "type x y button buttons clickCount modifiers deltaX deltaY force";

/** Each call with its parameters. */
export const CALLS: Record<string, string> = {
  "DOM.describeNode": "objectId depth pierce",
  "DOM.getFrameOwner": "frameId",
  "DOM.getOuterHTML": "objectId includeShadowDOM",
  "DOM.resolveNode": "backendNodeId executionContextId",
  "DOMDebugger.getEventListeners": "objectId depth pierce",
  "Emulation.setFocusEmulationEnabled": "enabled",
  "Fetch.continueRequest": "requestId",
  "Fetch.continueWithAuth": "requestId authChallengeResponse",
  "Fetch.enable": "patterns handleAuthRequests",
  "Fetch.failRequest": "requestId errorReason",
  "Fetch.fulfillRequest": "requestId responseCode responseHeaders body",
  "Fetch.takeResponseBodyAsStream": "requestId",
  "IO.close": "handle",
  "IO.read": "handle size",
  "Input.dispatchDragEvent": "type x y data modifiers",
  "Input.dispatchKeyEvent": KEY,
  "Input.dispatchMouseEvent": MOUSE,
  "Input.insertText": "text",
  "Input.setInterceptDrags": "enabled",
  "Network.enable": "maxTotalBufferSize maxResourceBufferSize maxPostDataSize",
  "Network.getResponseBody": "requestId",
  "Network.setCacheDisabled": "cacheDisabled",
  "Page.addScriptToEvaluateOnNewDocument": "source worldName",
  "Page.bringToFront": "",
  "Page.captureScreenshot": "format quality optimizeForSpeed",
  "Page.createIsolatedWorld": "frameId worldName",
  "Page.enable": "enableFileChooserOpenedEvent",
  "Page.getFrameTree": "",
  "Page.getNavigationHistory": "",
  "Page.handleJavaScriptDialog": "accept promptText",
  "Page.navigate": "url",
  "Page.navigateToHistoryEntry": "entryId",
  "Page.printToPDF": "printBackground",
  "Page.reload": "",
  "Page.removeScriptToEvaluateOnNewDocument": "identifier",
  "Page.resetNavigationHistory": "",
  "Page.screencastFrameAck": "sessionId",
  "Page.setInterceptFileChooserDialog": "enabled",
  "Page.startScreencast": "format quality",
  "Page.stopLoading": "",
  "Page.stopScreencast": "",
  "Runtime.addBinding": "name executionContextName",
  "Runtime.callFunctionOn": "functionDeclaration uniqueContextId objectId arguments awaitPromise returnByValue silent",
  "Runtime.enable": "",
  "Runtime.evaluate": "expression uniqueContextId awaitPromise returnByValue silent",
  "Runtime.queryObjects": "prototypeObjectId",
  "Runtime.runIfWaitingForDebugger": "",
  "Runtime.terminateExecution": "",
  "Target.setAutoAttach": "autoAttach waitForDebuggerOnStart flatten filter",
};

const [CONTROL, META, SHIFT] = [2, 4, 8];
const [INSERT_KEY, V_KEY] = [45, 86];
const EDITING_COMMANDS: unknown[] = ["selectAll", "copy", "cut", "undo"];

function pastes({ commands = [], modifiers, windowsVirtualKeyCode: keyCode, key }: Params): boolean {
  const holds = (bits: number): boolean => (Number(modifiers) & bits) !== 0;
  const isOtherCommand = !Array.isArray(commands) || commands.some((command) => !EDITING_COMMANDS.includes(command));
  const isShortcut = (keyCode === V_KEY && holds(CONTROL | META)) || (keyCode === INSERT_KEY && holds(SHIFT));
  return isOtherCommand || isShortcut || key === "Paste";
}

function objectionTo(method: string, params: Params): string | undefined {
  switch (method) {
    case "Page.navigate":
      return /^(https?:\/\/|about:blank$)/.test(String(params.url)) ? undefined : "Only web pages can be opened.";
    case "Runtime.evaluate":
    case "Runtime.callFunctionOn":
      // Otherwise it would run in whatever document has come meanwhile, before that has been checked.
      return params.uniqueContextId || params.objectId ? undefined : "A script must name its document.";
    case "Input.dispatchKeyEvent":
      return pastes(params) ? "Your clipboard is not pasted. Give the text in the task." : undefined;
    case "Input.dispatchMouseEvent":
      return params.button === "middle" ? "The middle button is not pressed, since it may paste." : undefined;
    case "Input.dispatchDragEvent":
      return Object(params.data).files?.length || /file:/i.test(JSON.stringify(params.data))
        ? "Your files cannot be named."
        : undefined;
    case "Fetch.fulfillRequest":
      return /cookie/i.test(JSON.stringify(params.responseHeaders ?? [])) ? "Cookies cannot be set." : undefined;
    case "Target.setAutoAttach":
      return params.flatten === true ? undefined : "It must be flattened.";
    default:
      return undefined;
  }
}

/** The parameters to pass on. Throws for a call that may not be made. */
export function vetCall(method: string, given: Params): Params {
  const names = Object.hasOwn(CALLS, method) ? CALLS[method]?.split(" ") : undefined;
  if (!names) throw new Error(`The extension does not relay ${method}.`);
  const params = Object.fromEntries(Object.entries(given).filter(([name]) => names.includes(name)));
  const objection = objectionTo(method, params);
  if (objection) throw new Error(objection);
  return params;
}
