import {
  type KeyboardEvent,
  type PointerEvent,
  type ReactNode,
  type RefObject,
  type SyntheticEvent,
  useEffect,
  useRef,
} from "react";
import type { LiveInput } from "../../contract/live.ts";
import { pointOf, pressOf, Swipe } from "./pointer-input.ts";

const NOT_KEYS = ["Shift", "Control", "Alt", "AltGraph", "Meta", "CapsLock", "Dead", "Process", "Unidentified"];
const COPYING = /^Control\+[cx]$/i;
const PASTING = /^Control\+(?:Shift\+)?v$/i;

/** The name of a key press, or undefined for what arrives as text instead: letters and input methods. */
function keyName(event: KeyboardEvent): string | undefined {
  const { key, altKey, shiftKey } = event;
  // The server's Chrome is not on a Mac, whatever the viewer's is.
  const control = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  if (event.nativeEvent.isComposing || NOT_KEYS.includes(key)) return undefined;
  if ([...key].length === 1 && !control) return undefined;
  return [control && "Control", altKey && "Alt", shiftKey && "Shift", key].filter(Boolean).join("+");
}

interface InputSurfaceProps {
  ref: RefObject<HTMLTextAreaElement | null>;
  pageWidth: number;
  /** Whether a phone shows its keyboard. */
  hasKeyboard: boolean;
  send(input: LiveInput): void;
  onLeave(): void;
}

/** An unseen text field over the picture, so that the pointer, keys, pastes and input methods all reach the page. */
export function InputSurface({ ref, pageWidth, hasKeyboard, send, onLeave }: InputSurfaceProps): ReactNode {
  const swipe = useRef<Swipe>(undefined);
  // Each browser has its own clipboard. The remote one is pasted from until the person goes to another window.
  const hasCopiedThere = useRef(false);

  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    ref.current?.focus({ preventScroll: true });
    // React's own wheel listener is passive, and would let the console scroll too.
    ref.current?.addEventListener("wheel", (event) => event.preventDefault(), { passive: false, signal });
    const forgetCopy = (): void => {
      hasCopiedThere.current = false;
    };
    for (const type of ["blur", "copy"]) addEventListener(type, forgetCopy, { signal });
    return () => listening.abort();
  }, [ref]);

  function begin(event: PointerEvent): void {
    // A drag may end outside the picture.
    event.currentTarget.setPointerCapture(event.pointerId);
    end();
    if (event.pointerType === "touch" && event.isPrimary) swipe.current = new Swipe(event, pageWidth);
  }

  function move(event: PointerEvent): void {
    if (event.pointerType !== "touch") send({ type: "mouse", op: "move", ...pointOf(event, pageWidth) });
    else for (const input of swipe.current?.move(event) ?? []) send(input);
  }

  function end(): void {
    for (const input of swipe.current?.end() ?? []) send(input);
    swipe.current = undefined;
  }

  function sendKey(event: KeyboardEvent): void {
    const key = keyName(event);
    if (!key || (PASTING.test(key) && !hasCopiedThere.current)) return;
    event.preventDefault();
    if (COPYING.test(key)) hasCopiedThere.current = true;
    if (key === "Shift+Escape") onLeave();
    else send({ type: "key", key });
  }

  function sendText({ currentTarget, nativeEvent }: SyntheticEvent<HTMLTextAreaElement>): void {
    if (!currentTarget.value || (nativeEvent instanceof InputEvent && nativeEvent.isComposing)) return;
    send({ type: "text", text: currentTarget.value });
    currentTarget.value = "";
  }

  return (
    <textarea
      ref={ref}
      aria-label="The remote page"
      inputMode={hasKeyboard ? "text" : "none"}
      autoCapitalize="off"
      autoComplete="off"
      spellCheck={false}
      className="absolute inset-0 size-full cursor-default touch-pinch-zoom resize-none rounded-b-xl text-transparent caret-transparent outline-accent -outline-offset-2 focus:outline-2"
      onPointerDown={begin}
      onPointerMove={move}
      onPointerUp={end}
      onPointerCancel={end}
      onMouseDown={(event) => send(pressOf("down", event, pageWidth))}
      onMouseUp={(event) => send(pressOf("up", event, pageWidth))}
      onWheel={(event) =>
        send({ type: "wheel", ...pointOf(event, pageWidth), deltaX: event.deltaX, deltaY: event.deltaY })
      }
      onContextMenu={(event) => event.preventDefault()}
      onKeyDown={sendKey}
      onInput={sendText}
      onCompositionEnd={sendText}
    />
  );
}
