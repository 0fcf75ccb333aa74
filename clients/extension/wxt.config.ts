import { join } from "node:path";
import tailwindcss from "@tailwindcss/vite";
import { defineConfig } from "wxt";
import { version } from "../../package.json";

const FOR_RELAY = ["debugger", "declarativeNetRequest", "tabGroups", "webNavigation"];

export default defineConfig({
  outDir: join(import.meta.dirname, "../../dist/extension"),
  outDirTemplate: "{{browser}}",
  manifestVersion: 3,
  imports: false,
  zip: { artifactTemplate: "legwork-{{browser}}.zip", zipSources: false },
  vite: () => ({ plugins: [tailwindcss()] }),
  // No content scripts, no web-accessible resources and no host permissions: no page has a way to the extension.
  manifest: ({ browser }) => ({
    name: "Legwork",
    description: "Hand a tab to your own Legwork server, and tell it what to do there.",
    version,
    permissions: ["alarms", "storage", "tabs", ...(browser === "chrome" ? FOR_RELAY : [])],
    content_security_policy: { extension_pages: "script-src 'self'; object-src 'none'" },
    ...(browser === "chrome"
      ? { minimum_chrome_version: "134", externally_connectable: { ids: [], matches: [] } }
      : { browser_specific_settings: { gecko: { id: "extension@legwork.invalid", strict_min_version: "141.0" } } }),
  }),
});
