import { join } from "node:path";
import tailwindcss from "@tailwindcss/vite";
import { defineConfig } from "wxt";
import { version } from "../../package.json";

const ROOT = join(import.meta.dirname, "../..");
/** What the console's components load, by the paths that they ask for. */
const OF_CONSOLE = {
  "console/logo.svg": join(ROOT, "src/console/logo.svg"),
  "console/inter.woff2": join(ROOT, "node_modules/@fontsource-variable/inter/files/inter-latin-wght-normal.woff2"),
};
const FIREFOX = {
  id: "extension@legwork.invalid",
  strict_min_version: "140.0",
  data_collection_permissions: { required: ["browsingActivity"] },
};
const FOR_RELAY = ["debugger", "declarativeNetRequest", "tabGroups", "webNavigation"];

export default defineConfig({
  outDir: join(ROOT, "dist/extension"),
  outDirTemplate: "{{browser}}",
  manifestVersion: 3,
  imports: false,
  zip: { artifactTemplate: "legwork-{{browser}}.zip", zipSources: false },
  vite: () => ({
    plugins: [tailwindcss()],
    logLevel: "error",
    build: { modulePreload: false, rolldownOptions: { checks: { moduleLevelDirective: false } } },
  }),
  hooks: {
    "build:publicAssets": (_, files) => {
      for (const [relativeDest, absoluteSrc] of Object.entries(OF_CONSOLE)) files.push({ relativeDest, absoluteSrc });
    },
  },
  // No content scripts, no web-accessible resources and no host permissions: no page has a way to the extension.
  manifest: ({ browser }) => ({
    name: "Legwork",
    description: "Hand a tab to your own Legwork server, and tell it what to do there.",
    version,
    permissions: ["alarms", "storage", "tabs", ...(browser === "chrome" ? FOR_RELAY : [])],
    content_security_policy: { extension_pages: "script-src 'self'; object-src 'none'" },
    ...(browser === "chrome"
      ? { minimum_chrome_version: "134", externally_connectable: { ids: [], matches: [] } }
      : { browser_specific_settings: { gecko: FIREFOX } }),
  }),
});
