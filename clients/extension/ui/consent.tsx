import type { ReactNode } from "react";
import { ActionButton } from "../../../src/console/ui/controls.tsx";
import { Empty, Fold, Notice } from "../../../src/console/ui/layout.tsx";
import { order } from "../orders.ts";
import { CAN_RELAY, type HandOver, nameOfSite, type SiteRule } from "../state.ts";
import { usePaired } from "./server.tsx";
import type { CurrentTab } from "./use-browser.ts";

function Choices({ site, decide }: { site: string; decide(rule: SiteRule): Promise<void> }): ReactNode {
  const name = nameOfSite(site);
  return (
    <div className="flex flex-wrap gap-2">
      <ActionButton look="primary" title={`Allows ${name} until you take this tab back`} action={() => decide("once")}>
        Allow once
      </ActionButton>
      <ActionButton title={`Always allows ${name}, in tabs that you hand over`} action={() => decide("always")}>
        Always
      </ActionButton>
      <ActionButton title={`Never allows ${name}`} action={() => decide("never")}>
        Never
      </ActionButton>
    </div>
  );
}

function Barred({ site }: { site: string }): ReactNode {
  return (
    <div className="grid justify-items-start gap-2">
      <Notice>You have chosen never to allow Legwork on {nameOfSite(site)}.</Notice>
      <ActionButton action={() => order({ type: "decide", site })}>Ask me again</ActionButton>
    </div>
  );
}

/** Stands in for a view that needs the tab, until the user has handed that over. */
export function HandOverCard({ tab: { id: tabId, site, rule } }: { tab: CurrentTab }): ReactNode {
  const server = new URL(usePaired().url).host;
  if (!site) {
    return (
      <Empty icon="globe" title="Open a web page">
        Legwork cannot work on the browser's own pages.
      </Empty>
    );
  }
  const handOver = (chosen: SiteRule): Promise<void> =>
    order(
      chosen === "never" ? { type: "decide", site, rule: chosen } : { type: "handOver", tabId, site, rule: chosen },
    );
  function choices(site: string): ReactNode {
    if (rule === "never") return <Barred site={site} />;
    if (CAN_RELAY && rule !== "always") return <Choices site={site} decide={handOver} />;
    return (
      <ActionButton look="primary" action={() => handOver(rule ?? "once")}>
        {CAN_RELAY ? "Hand over this tab" : "Open it on the server"}
      </ActionButton>
    );
  }
  return (
    <div className="grid grid-cols-1 justify-items-start gap-3 p-4">
      <h1 className="wrap-anywhere font-semibold text-base">Let Legwork work on {nameOfSite(site)}?</h1>
      <p className="wrap-anywhere text-muted">
        {CAN_RELAY
          ? `The server at ${server} will be able to see this tab and act in it as you, until you take it back. It gets none of your other tabs.`
          : `Firefox does not let an extension work a tab. So the server at ${server} opens this address in a browser of its own, which you watch here. That one does not have your logins: take it over to sign in.`}
      </p>
      {choices(site)}
    </div>
  );
}

/** The sites that a handed-over tab has come to, or has in frames, and on which the user has not decided. */
export function SiteQuestions({ tab, handOver }: { tab: CurrentTab; handOver: HandOver }): ReactNode {
  const { tabId, questions, isRelayed } = handOver;
  if (!isRelayed) return null;
  const here = tab.site && !tab.rule ? [tab.site] : [];
  const [page] = [...questions.filter(({ isFrame }) => !isFrame).map(({ site }) => site), ...here];
  const frames = questions.filter(({ isFrame, site }) => isFrame && site !== page);
  const choices = (site: string): ReactNode => (
    <Choices site={site} decide={(rule) => order({ type: "decide", tabId, site, rule })} />
  );
  return (
    <div className="grid max-h-[50dvh] shrink-0 grid-cols-1 gap-2 overflow-y-auto border-b p-3 empty:hidden">
      {tab.site && tab.rule === "never" && <Barred site={tab.site} />}
      {page && (
        <div key={page} className="grid gap-3 rounded-lg border border-warn/40 bg-warn/5 p-3">
          <p role="alert" className="wrap-anywhere font-medium">
            Let Legwork work on {nameOfSite(page)}?
          </p>
          {choices(page)}
        </div>
      )}
      {frames.length > 0 && (
        <Fold title={`Parts of the page from ${frames.length === 1 ? "another site" : "other sites"} were left out`}>
          <p className="text-muted">If the task needs one, allow its site and run the task again.</p>
          {frames.map(({ site }) => (
            <div key={site} className="grid gap-2">
              <p className="wrap-anywhere font-medium">{nameOfSite(site)}</p>
              {choices(site)}
            </div>
          ))}
        </Fold>
      )}
    </div>
  );
}
