import { useCallback, useEffect, useState } from "react";
import { forgetAll } from "./kept.ts";

const STORAGE_KEY = "legwork.key";
/** When someone last signed out, in any tab. A tab that was asleep then finds it here. */
const SIGNED_OUT = "legwork.signedOut";

interface SignedIn {
  key?: string;
  /** The server has stopped taking the key that was in use. */
  wasRevoked?: boolean;
}

interface KeyControls extends SignedIn {
  signIn(key: string, remember: boolean): void;
  /** Signs out every tab of this browser. */
  signOut(): void;
  revoked(key: string): void;
}

function storedKey(): string | undefined {
  const missedSignOut = sessionStorage.getItem(SIGNED_OUT) !== localStorage.getItem(SIGNED_OUT);
  if (missedSignOut && sessionStorage.getItem(STORAGE_KEY)) forgetAll();
  return sessionStorage.getItem(STORAGE_KEY) ?? localStorage.getItem(STORAGE_KEY) ?? undefined;
}

export function useKey(): KeyControls {
  const [state, setState] = useState<SignedIn>(() => ({ key: storedKey() }));

  const leave = useCallback((wasRevoked: boolean) => {
    forgetAll();
    setState({ wasRevoked });
  }, []);
  useEffect(() => {
    const onStorage = ({ key }: StorageEvent): unknown => key === SIGNED_OUT && leave(false);
    addEventListener("storage", onStorage);
    return () => removeEventListener("storage", onStorage);
  }, [leave]);

  const revoked = useCallback(
    (key: string) => {
      if (localStorage.getItem(STORAGE_KEY) === key) localStorage.removeItem(STORAGE_KEY);
      leave(true);
    },
    [leave],
  );

  function signIn(key: string, remember: boolean): void {
    const signedOut = localStorage.getItem(SIGNED_OUT);
    if (signedOut) sessionStorage.setItem(SIGNED_OUT, signedOut);
    (remember ? localStorage : sessionStorage).setItem(STORAGE_KEY, key);
    setState({ key });
  }

  function signOut(): void {
    localStorage.removeItem(STORAGE_KEY);
    localStorage.setItem(SIGNED_OUT, String(Date.now()));
    leave(false);
  }

  return { ...state, signIn, signOut, revoked };
}
