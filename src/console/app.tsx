import { type ReactNode, useMemo, useState } from "react";
import { SWRConfig, type SWRConfiguration } from "swr";
import { Route, Router, Switch } from "wouter";
import { useHashLocation } from "wouter/use-hash-location";
import { ApiError } from "../client/index.ts";
import { KeysView } from "./account/keys-view.tsx";
import { UsageView } from "./account/usage-view.tsx";
import { ApiContext, createApi } from "./api.ts";
import { ChatView } from "./chat/chat-view.tsx";
import { JobView } from "./jobs/job-view.tsx";
import { JobsView } from "./jobs/jobs-view.tsx";
import { NewJob } from "./jobs/new-job.tsx";
import { RecipeView } from "./library/recipe-view.tsx";
import { RecipesView } from "./library/recipes-view.tsx";
import { SchedulesView } from "./library/schedules-view.tsx";
import { Navigation } from "./navigation.tsx";
import { ReplayView } from "./replay/replay-view.tsx";
import { RunsView } from "./replay/runs-view.tsx";
import { SignIn } from "./sign-in.tsx";
import { Empty } from "./ui/layout.tsx";

const STORAGE_KEY = "legwork.key";

function Views(): ReactNode {
  return (
    <Switch>
      <Route path="/" component={ChatView} />
      <Route path="/runs" component={RunsView} />
      <Route path="/runs/:id">{({ id }) => <ReplayView key={id} id={id} />}</Route>
      <Route path="/jobs" component={JobsView} />
      <Route path="/jobs/new" component={NewJob} />
      <Route path="/jobs/:id">{({ id }) => <JobView key={id} id={id} />}</Route>
      <Route path="/recipes" component={RecipesView} />
      <Route path="/recipes/:id">{({ id }) => <RecipeView key={id} id={id} />}</Route>
      <Route path="/schedules" component={SchedulesView} />
      <Route path="/keys" component={KeysView} />
      <Route path="/usage" component={UsageView} />
      <Route>
        <Empty icon="alert" title="There is no such page" />
      </Route>
    </Switch>
  );
}

export function App(): ReactNode {
  const [key, setKey] = useState(() => sessionStorage.getItem(STORAGE_KEY) ?? localStorage.getItem(STORAGE_KEY));
  const api = useMemo(() => (key ? createApi(key) : undefined), [key]);

  function signIn(newKey: string, remember: boolean): void {
    (remember ? localStorage : sessionStorage).setItem(STORAGE_KEY, newKey);
    setKey(newKey);
  }

  function signOut(): void {
    sessionStorage.clear();
    localStorage.removeItem(STORAGE_KEY);
    setKey(null);
  }

  if (!api) return <SignIn onSignIn={signIn} />;
  const fetching: SWRConfiguration = {
    // A cache for each sign-in, so that one key never shows what another fetched.
    provider: () => new Map(),
    dedupingInterval: 0,
    onError: (error) => error instanceof ApiError && error.status === 401 && signOut(),
  };
  return (
    <ApiContext value={api}>
      <SWRConfig value={fetching}>
        <Router hook={useHashLocation}>
          <div className="flex min-h-dvh flex-col lg:h-dvh lg:flex-row">
            <Navigation onSignOut={signOut} />
            <main className="min-w-0 flex-1 lg:overflow-y-auto">
              <Views />
            </main>
          </div>
        </Router>
      </SWRConfig>
    </ApiContext>
  );
}
