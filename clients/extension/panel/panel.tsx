import { type MouseEvent, type ReactNode, useEffect } from "react";
import { Link, Redirect, Route, Router, Switch, useLocation } from "wouter";
import { useHashLocation } from "wouter/use-hash-location";
import { browser } from "wxt/browser";
import { JobView } from "../../../src/console/jobs/job-view.tsx";
import { Brand } from "../../../src/console/ui/layout.tsx";
import { intentItem } from "../state.ts";
import { HandOverCard, SiteQuestions } from "../ui/consent.tsx";
import { WithSession } from "../ui/server.tsx";
import { Settings } from "../ui/settings.tsx";
import { ConnectionState, TabState } from "../ui/tab-state.tsx";
import { type CurrentTab, useStored } from "../ui/use-browser.ts";
import { ChatView, RunView } from "./chat.tsx";
import type { InTab } from "./here.ts";
import { History } from "./history.tsx";
import { RecipesView, RecipeWork, RowsView } from "./recipes.tsx";
import { ServersBrowser, ServersWindow } from "./servers-browser.tsx";
import { TeachView } from "./teach.tsx";
import { WaitingBar } from "./waiting.tsx";

const PLACES = { "/": "Chat", "/recipes": "Recipes", "/jobs": "Rows", "/teach": "Teach", "/history": "History" };
const LINK =
  "rounded-lg px-2 py-1 font-medium text-[13px] text-muted hover:text-ink max-[20rem]:px-1 max-[20rem]:text-xs";

/** The console's components link to its pages, which must not replace the panel. */
function openOutside(event: MouseEvent): void {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  if (!link?.href.startsWith("http")) return;
  event.preventDefault();
  void browser.tabs.create({ url: link.href });
}

function Views(here: InTab): ReactNode {
  return (
    <Switch>
      <Route path="/">{() => <ChatView {...here} />}</Route>
      <Route path="/runs/:id">{({ id }) => <RunView key={id} id={id} />}</Route>
      <Route path="/runs/:id/show">{({ id }) => <TeachView key={id} {...here} stoppedRun={id} />}</Route>
      <Route path="/recipes">{() => <RecipesView {...here} />}</Route>
      <Route path="/recipes/:id/:kind">
        {({ id, kind }) => <RecipeWork key={id + kind} {...here} id={id} hasRows={kind === "job"} />}
      </Route>
      <Route path="/jobs">{() => <RowsView {...here} />}</Route>
      <Route path="/jobs/:id">{({ id }) => <JobView key={id} id={id} />}</Route>
      <Route path="/jobs/:id/again">{({ id }) => <RowsView {...here} like={id} />}</Route>
      <Route path="/teach">{() => <TeachView {...here} />}</Route>
      <Redirect to="/" />
    </Switch>
  );
}

function Content({ tab }: { tab: CurrentTab }): ReactNode {
  const [location] = useLocation();
  const { handOver } = tab;
  if (location === "/history") return <History />;
  if (location === "/settings")
    return (
      <div className="p-4">
        <Settings />
      </div>
    );
  if (!handOver) return <HandOverCard tab={tab} />;
  return (
    <WithSession key={handOver.sessionId} handOver={handOver}>
      <WaitingBar />
      {!handOver.isRelayed && <ServersBrowser tab={tab} handOver={handOver} />}
      <Views tab={tab} handOver={handOver} />
    </WithSession>
  );
}

function Shell({ tab }: { tab: CurrentTab }): ReactNode {
  const [location, navigate] = useLocation();
  const intent = useStored(intentItem);
  const wish = intent?.tabId === tab.id ? intent.wish : undefined;
  // A quick action is taken up by the chat, once the tab has been handed over.
  useEffect(() => {
    if (!wish) return;
    navigate(wish.startsWith("/") ? wish : "/");
    if (wish.startsWith("/")) void intentItem.removeValue();
  }, [wish, navigate]);
  const link = (path: string, label: string): ReactNode => (
    <Link
      key={path}
      href={path}
      aria-current={`/${location.split("/")[1]}` === path ? "page" : undefined}
      className={`${LINK} aria-[current]:bg-well aria-[current]:text-ink`}
    >
      {label}
    </Link>
  );
  return (
    <div className="flex h-dvh flex-col" onClickCapture={openOutside}>
      <header className="grid shrink-0 grid-cols-1 gap-2 border-b bg-panel p-3 pb-2">
        <div className="flex items-center gap-2">
          {/* Firefox's sidebar starts out narrow, and has the name above it. */}
          <span className="mr-auto max-[20rem]:hidden">
            <Brand />
          </span>
          <span className="max-[20rem]:mr-auto">
            <ConnectionState handOver={tab.handOver} />
          </span>
          {link("/settings", "Settings")}
        </div>
        <TabState tab={tab} />
        <nav className="flex flex-wrap gap-0.5 max-[20rem]:gap-0">
          {Object.entries(PLACES).map(([path, label]) => link(path, label))}
        </nav>
      </header>
      {tab.handOver && <SiteQuestions tab={tab} handOver={tab.handOver} />}
      <main className="flex min-h-0 flex-1 flex-col overflow-y-auto *:w-full">
        <Content tab={tab} />
      </main>
    </div>
  );
}

export function Panel({ tab }: { tab: CurrentTab }): ReactNode {
  return (
    <Router hook={useHashLocation}>
      <Switch>
        <Route path="/window/:id">{({ id }) => <ServersWindow sessionId={id} />}</Route>
        <Route>
          <Shell tab={tab} />
        </Route>
      </Switch>
    </Router>
  );
}
