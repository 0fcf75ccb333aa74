import type { ReactNode } from "react";
import { ApiError } from "../../client/index.ts";
import { useApi } from "../api.ts";
import { ActionButton } from "../ui/controls.tsx";
import { Card } from "../ui/layout.tsx";
import { saveAs } from "../ui/save.ts";

const BROWSERS = [
  {
    browser: "chrome",
    name: "Chrome",
    lead: "Also for other browsers built on Chromium. Legwork works in the tabs that you hand over.",
    steps: [
      "Unzip the download into a folder that you will keep.",
      "Open chrome://extensions, and switch on Developer mode.",
      "Press “Load unpacked”, and choose that folder.",
      "Open Legwork from the toolbar's Extensions button, and press “Pair it”.",
    ],
  },
  {
    browser: "firefox",
    name: "Firefox",
    lead: "Firefox lets no extension work a tab, so its sidebar shows a browser of the server's.",
    steps: [
      "Open about:debugging, then This Firefox.",
      "Press “Load Temporary Add-on”, and choose the download. It stays until Firefox closes.",
      "Pair it in the sidebar that opens.",
    ],
  },
];

export function Installing(): ReactNode {
  const { transport } = useApi();
  async function download(browser: string): Promise<void> {
    const zip = await transport.blob("/extension/package", { query: { browser } }).catch((error: unknown) => {
      // Its own words say how to build it.
      throw error instanceof ApiError ? new Error(error.message) : error;
    });
    saveAs(`legwork-${browser}.zip`, zip);
  }
  return (
    <div className="grid gap-4 md:grid-cols-2">
      {BROWSERS.map(({ browser, name, lead, steps }) => (
        <Card key={browser} className="grid content-start justify-items-start gap-3 p-5">
          <h2 className="font-semibold text-base">{name}</h2>
          <p className="text-muted">{lead}</p>
          <ActionButton icon="download" action={() => download(browser)}>
            Download for {name}
          </ActionButton>
          <ol className="grid list-decimal gap-1 pl-5">
            {steps.map((step) => (
              <li key={step}>{step}</li>
            ))}
          </ol>
        </Card>
      ))}
    </div>
  );
}
