import { type ReactNode, useEffect, useMemo, useRef } from "react";
import { SWRConfig, type SWRConfiguration } from "swr";
import { Router, useLocation } from "wouter";
import { useHashLocation } from "wouter/use-hash-location";
import { RestoreBar } from "./admin/restore.tsx";
import { ApiContext, createApi, isPassing, RECONNECT_MS } from "./api.ts";
import { Navigation, OutageBar } from "./navigation.tsx";
import { SignIn } from "./sign-in.tsx";
import { useKey } from "./use-key.ts";
import { Views } from "./views.tsx";
import { WaitingBar } from "./waiting.tsx";

const FETCHING: SWRConfiguration = {
  // A cache for each sign-in, so that one key never shows what another fetched.
  provider: () => new Map(),
  dedupingInterval: 0,
  onErrorRetry: (error, _key, _config, revalidate) => isPassing(error) && setTimeout(revalidate, RECONNECT_MS),
};

function Shell({ onSignOut }: { onSignOut(): void }): ReactNode {
  const [location] = useLocation();
  const main = useRef<HTMLElement>(null);
  // The keyboard goes on in the new view, as it would after a page has loaded.
  useEffect(() => {
    if (!location) return;
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
    for (const scrolled of [window, main.current]) scrolled?.scrollTo(0, 0);
  }, [location]);
  return (
    <div className="flex min-h-dvh flex-col lg:h-dvh lg:flex-row">
      <Navigation onSignOut={onSignOut} />
      <div className="flex min-w-0 flex-1 flex-col">
        <div className="sticky top-0 z-10">
          <OutageBar />
          <RestoreBar />
          <WaitingBar />
        </div>
        <main ref={main} tabIndex={-1} className="min-h-0 flex-1 outline-none lg:overflow-y-auto">
          <Views />
        </main>
      </div>
    </div>
  );
}

export function App(): ReactNode {
  const { key, wasRevoked, signIn, signOut, revoked } = useKey();
  const api = useMemo(() => (key ? createApi(key, () => revoked(key)) : undefined), [key, revoked]);
  if (!api) return <SignIn onSignIn={signIn} wasRevoked={wasRevoked} />;
  return (
    <ApiContext value={api}>
      <SWRConfig value={FETCHING}>
        <Router hook={useHashLocation}>
          <Shell onSignOut={signOut} />
        </Router>
      </SWRConfig>
    </ApiContext>
  );
}
