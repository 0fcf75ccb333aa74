import type { ReactNode } from "react";
import { browser } from "wxt/browser";
import { Button } from "../../../../src/console/ui/controls.tsx";
import { Icon } from "../../../../src/console/ui/icon.tsx";
import { Brand, Caption, Fold, Problem } from "../../../../src/console/ui/layout.tsx";
import { CAN_RELAY } from "../../state.ts";
import { mount } from "../../ui/mount.tsx";
import { useRecipesFor } from "../../ui/server.tsx";
import { Settings } from "../../ui/settings.tsx";
import { ConnectionState, TabState } from "../../ui/tab-state.tsx";
import type { CurrentTab } from "../../ui/use-browser.ts";

const RECIPES_SHOWN = 5;

/** A panel opens only within the click itself, and the popup may close as it does. So nothing is awaited first. */
function openPanel({ id: tabId, windowId }: CurrentTab, wish?: string): void {
  const stored = wish && browser.storage.session.set({ intent: { tabId, wish } });
  const opened = CAN_RELAY ? browser.sidePanel.open({ windowId }) : Reflect.get(browser, "sidebarAction").open();
  void Promise.all([stored, opened]).then(() => window.close());
}

function Recipes({ tab }: { tab: CurrentTab }): ReactNode {
  const { data: recipes, error } = useRecipesFor(tab.site);
  return (
    <div className="grid grid-cols-1 gap-1">
      <Caption>Recipes for this site</Caption>
      <Problem error={error} />
      {recipes?.length === 0 && <p className="text-muted">None yet. Teach one in the panel.</p>}
      {recipes?.slice(0, RECIPES_SHOWN).map(({ id, task }) => (
        <button
          key={id}
          type="button"
          title={task}
          className="flex items-center gap-2 rounded-lg p-1.5 text-left hover:bg-well"
          onClick={() => openPanel(tab, `/recipes/${id}/run`)}
        >
          <Icon name="play" className="text-muted" />
          <span className="truncate">{task}</span>
        </button>
      ))}
      {recipes && recipes.length > RECIPES_SHOWN && (
        <Button look="ghost" onClick={() => openPanel(tab, "/recipes")}>
          All {recipes.length}
        </Button>
      )}
    </div>
  );
}

function Popup({ tab }: { tab: CurrentTab }): ReactNode {
  const isUsable = tab.site !== undefined && tab.rule !== "never";
  return (
    <div className="grid grid-cols-1 gap-4 p-4">
      <header className="flex items-center justify-between">
        <Brand />
        <ConnectionState handOver={tab.handOver} />
      </header>
      <TabState tab={tab} />
      <div className="grid grid-cols-2 gap-2 *:first:col-span-2">
        <Button look="primary" onClick={() => openPanel(tab)}>
          Open the panel
        </Button>
        <Button disabled={!isUsable} icon="pencil" onClick={() => openPanel(tab, "summarise")}>
          Summarise
        </Button>
        <Button disabled={!isUsable} icon="table" onClick={() => openPanel(tab, "table")}>
          Table as CSV
        </Button>
      </div>
      {isUsable && <Recipes tab={tab} />}
      <Fold title="Settings">
        <Settings />
      </Fold>
    </div>
  );
}

/** A popup closes when its user goes to copy the code, so pairing is done in the panel. */
function Unpaired({ tab }: { tab: CurrentTab }): ReactNode {
  return (
    <div className="grid gap-3 p-4">
      <Brand />
      <p className="text-muted">This browser is not paired with a Legwork server yet.</p>
      <Button look="primary" onClick={() => openPanel(tab)}>
        Pair it
      </Button>
    </div>
  );
}

mount({ paired: Popup, unpaired: Unpaired });
