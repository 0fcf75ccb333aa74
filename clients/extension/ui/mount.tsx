import type { ComponentType, ReactNode } from "react";
import { createRoot } from "react-dom/client";
import { ActionButton } from "../../../src/console/ui/controls.tsx";
import { Brand, Notice } from "../../../src/console/ui/layout.tsx";
import { order } from "../orders.ts";
import { pairingItem } from "../state.ts";
import { useConnection, WithPairing } from "./server.tsx";
import { type CurrentTab, useCurrentTab, useStored } from "./use-browser.ts";
import "./styles.css";

interface Screens {
  unpaired: ComponentType<{ tab: CurrentTab }>;
  paired: ComponentType<{ tab: CurrentTab }>;
}

function UnlessRevoked({ children }: { children: ReactNode }): ReactNode {
  if (useConnection() !== "revoked") return children;
  return (
    <div className="grid justify-items-start gap-4 p-4">
      <Brand />
      <Notice>This browser's pairing was revoked. Legwork has left all its tabs.</Notice>
      <ActionButton look="primary" action={() => order({ type: "unpair" })}>
        Pair again
      </ActionButton>
    </div>
  );
}

function Page({ unpaired: Unpaired, paired: Paired }: Screens): ReactNode {
  const pairing = useStored(pairingItem);
  const tab = useCurrentTab();
  if (pairing === undefined || !tab) return null;
  if (!pairing) return <Unpaired tab={tab} />;
  return (
    <WithPairing key={pairing.credential} pairing={pairing}>
      <UnlessRevoked>
        <Paired tab={tab} />
      </UnlessRevoked>
    </WithPairing>
  );
}

export function mount(screens: Screens): void {
  const root = document.getElementById("root");
  if (root) createRoot(root).render(<Page {...screens} />);
}
