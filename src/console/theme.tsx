import type { ReactNode } from "react";
import { Button } from "./ui/controls.tsx";

const STORAGE_KEY = "legwork.theme";

export function applyStoredTheme(): void {
  document.documentElement.dataset.theme = localStorage.getItem(STORAGE_KEY) ?? "system";
}

function switchTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  if (localStorage.getItem(STORAGE_KEY)) localStorage.removeItem(STORAGE_KEY);
  else localStorage.setItem(STORAGE_KEY, system === "dark" ? "light" : "dark");
  applyStoredTheme();
}

export function ThemeSwitch(): ReactNode {
  return <Button look="ghost" icon="contrast" title="Switch between light and dark" onClick={switchTheme} />;
}
