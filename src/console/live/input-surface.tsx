import { type KeyboardEvent, type MouseEvent, type ReactNode, type SyntheticEvent, useEffect, useRef } from "react";
import type { LiveFrame, LiveInput } from "../../contract/live.ts";

const BUTTONS = ["left", "middle", "right"] as const;
const NOT_KEYS = ["Shift", "Control", "Alt", "AltGraph", "Meta", "CapsLock", "Dead", "Process", "Unidentified"];

/** The name of a key press, or undefined for what arrives as text instead: letters, pastes and input methods. */
function keyName(event: KeyboardEvent): string | undefined {
  const { key, altKey, shiftKey } = event;
  // The server's Chrome is not on a Mac, whatever the viewer's is.
  const control = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  if (event.nativeEvent.isComposing || NOT_KEYS.includes(key)) return undefined;
  if ([...key].length === 1 && (!control || key.toLowerCase() === "v")) return undefined;
  return [control && "Control", altKey && "Alt", shiftKey && "Shift", key].filter(Boolean).join("+");
}

interface InputSurfaceProps {
  frame: LiveFrame;
  send(input: LiveInput): void;
  onLeave(): void;
}

/** An unseen text field over the picture, so that the pointer, keys, pastes and input methods all reach the page. */
export function InputSurface({ frame, send, onLeave }: InputSurfaceProps): ReactNode {
  const surface = useRef<HTMLTextAreaElement>(null);
  useEffect(() => surface.current?.focus({ preventScroll: true }), []);

  function pointOf({ currentTarget, clientX, clientY }: MouseEvent): { x: number; y: number } {
    const { left, top, width } = currentTarget.getBoundingClientRect();
    const scale = frame.width / width;
    return { x: Math.max(0, (clientX - left) * scale), y: Math.max(0, (clientY - top) * scale) };
  }

  const press = (op: "down" | "up") => (event: MouseEvent) =>
    send({
      type: "mouse",
      op,
      ...pointOf(event),
      button: BUTTONS[event.button],
      count: Math.min(3, event.detail || 1),
    });

  function sendKey(event: KeyboardEvent): void {
    const key = keyName(event);
    if (!key) return;
    event.preventDefault();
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
      ref={surface}
      aria-label="The remote page"
      autoCapitalize="off"
      autoComplete="off"
      spellCheck={false}
      className="absolute inset-0 size-full cursor-default resize-none overscroll-contain rounded-b-xl text-transparent caret-transparent outline-2 outline-accent -outline-offset-2"
      onMouseMove={(event) => send({ type: "mouse", op: "move", ...pointOf(event) })}
      onMouseDown={press("down")}
      onMouseUp={press("up")}
      onWheel={(event) => send({ type: "wheel", ...pointOf(event), deltaX: event.deltaX, deltaY: event.deltaY })}
      onContextMenu={(event) => event.preventDefault()}
      onKeyDown={sendKey}
      onInput={sendText}
      onCompositionEnd={sendText}
    />
  );
}
