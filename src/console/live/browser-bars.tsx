// What a browser has above its page: tabs, Back and the address.
import { type ReactNode, type SubmitEvent, useState } from "react";
import type { LiveInput, LiveWindow } from "../../contract/live.ts";
import { Button } from "../ui/controls.tsx";
import { Icon } from "../ui/icon.tsx";
import { startUrl } from "../work/address.ts";

export interface WindowProps {
  window: LiveWindow;
  send(input: LiveInput): void;
}

const BLANK = "about:blank";

export function TabBar({ window: { tabs }, send }: WindowProps): ReactNode {
  const placed = tabs.map((tab, index) => ({ ...tab, index, name: tab.title || tab.url }));
  return (
    <ul aria-label="Tabs" className="flex items-center gap-1 overflow-x-auto border-b bg-well/50 px-2.5 py-1">
      {placed.map(({ index, url, name, active }) => (
        <li key={index} className={`flex min-w-20 max-w-52 rounded-md text-xs ${active ? "bg-panel shadow-xs" : ""}`}>
          <button
            type="button"
            aria-current={active}
            className="min-w-0 flex-1 truncate px-2.5 py-1.5 text-left"
            onClick={() => send({ type: "tab", op: "focus", index })}
          >
            {url === BLANK ? "New tab" : name}
          </button>
          {tabs.length > 1 && (
            <button
              type="button"
              aria-label={`Close the tab ${name}`}
              className="px-1.5 text-muted hover:text-ink"
              onClick={() => send({ type: "tab", op: "close", index })}
            >
              <Icon name="cross" className="size-3.5!" />
            </button>
          )}
        </li>
      ))}
      <li>
        <Button look="ghost" icon="plus" title="Open a tab" onClick={() => send({ type: "tab", op: "open" })} />
      </li>
    </ul>
  );
}

export function AddressBar({ window: { url }, send, onGo }: WindowProps & { onGo(): void }): ReactNode {
  // A page that moves on must not take away what is being typed.
  const [typed, setTyped] = useState<string>();
  function go(event: SubmitEvent): void {
    event.preventDefault();
    const address = startUrl(typed ?? url);
    if (address && typed !== undefined) send({ type: "goto", url: address });
    onGo();
  }
  return (
    <form className="flex min-w-0 flex-1 basis-52 items-center" onSubmit={go}>
      <Button look="ghost" icon="left" title="Back" onClick={() => send({ type: "back" })} />
      <Button look="ghost" icon="right" title="Forward" onClick={() => send({ type: "forward" })} />
      <Button look="ghost" icon="repeat" title="Reload" onClick={() => send({ type: "reload" })} />
      <input
        aria-label="Address"
        placeholder="Type an address"
        inputMode="url"
        autoCapitalize="off"
        autoComplete="off"
        spellCheck={false}
        className="ml-1 h-8 w-0 flex-1 rounded-lg bg-well/70 px-2.5 text-[13px]"
        value={typed ?? (url === BLANK ? "" : url)}
        onFocus={({ target }) => target.select()}
        onChange={({ target }) => setTyped(target.value)}
        onBlur={() => setTyped(undefined)}
      />
    </form>
  );
}
