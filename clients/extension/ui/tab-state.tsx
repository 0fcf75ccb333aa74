// What both the panel and the popup say of the tab and the connection.
import type { ReactNode } from "react";
import { ActionButton } from "../../../src/console/ui/controls.tsx";
import { Icon } from "../../../src/console/ui/icon.tsx";
import { order } from "../orders.ts";
import { type HandOver, nameOfSite } from "../state.ts";
import { type Connection, useConnection, usePaired } from "./server.tsx";
import type { CurrentTab } from "./use-browser.ts";

const CONNECTIONS: Record<Connection | HandOver["link"], [colour: string, words: string]> = {
  connected: ["bg-good", "Connected"],
  connecting: ["bg-warn", "Connecting…"],
  unreachable: ["bg-bad", "Server unreachable"],
  revoked: ["bg-bad", "Revoked"],
  "wrong version": ["bg-bad", "Update the extension"],
};

export function ConnectionState({ handOver }: { handOver: HandOver | undefined }): ReactNode {
  const connection = useConnection();
  const [colour, words] = CONNECTIONS[connection === "connected" && handOver?.isRelayed ? handOver.link : connection];
  return (
    <p role="status" title={usePaired().url} className="flex items-center gap-1.5 text-muted text-xs">
      <span className={`size-1.5 rounded-full ${colour}`} />
      {words}
    </p>
  );
}

function stateOf({ handOver }: CurrentTab): string {
  if (!handOver) return "Not handed over";
  if (!handOver.isRelayed) return "In the server's browser";
  if (handOver.halt) return "Stopped";
  return handOver.isInUse ? "Legwork is in this tab" : "Handed over";
}

export function TabState({ tab }: { tab: CurrentTab }): ReactNode {
  const { handOver, site, title, id: tabId } = tab;
  return (
    <section aria-label="This tab" className="flex items-center gap-2">
      <Icon name={handOver ? "pointer" : "globe"} className={handOver ? "text-accent" : "text-muted"} />
      <div className="min-w-0 flex-1">
        <p className="truncate font-medium leading-5">{title || "Untitled"}</p>
        <p className="truncate text-muted text-xs">
          {[stateOf(tab), site && nameOfSite(site)].filter(Boolean).join(" · ")}
        </p>
      </div>
      {handOver && !handOver.isInUse && (
        <ActionButton
          title="Ends this tab's chat, and stops its work"
          action={() => order({ type: "takeBack", tabId })}
        >
          {handOver.isRelayed ? "Take back" : "End"}
        </ActionButton>
      )}
      {handOver?.isInUse && (
        <ActionButton look="primary" icon="stop" action={() => order({ type: "stop", tabId })}>
          Stop
        </ActionButton>
      )}
    </section>
  );
}
