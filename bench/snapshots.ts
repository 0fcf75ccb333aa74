/** Snapshots of real pages: their size in o200k tokens, and what they miss of Chrome's accessibility tree. */
import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { Redactor } from "../src/base/redactor.ts";
import { Chrome } from "../src/browser/chrome/chrome.ts";
import { launchChrome } from "../src/browser/chrome/launch.ts";
import { bundlePageScripts } from "../src/browser/chrome/scripts.ts";
import { createDriver } from "../src/browser/driver.ts";
import type { Tab } from "../src/browser/tabs/tab.ts";
import { createAddressPolicy } from "../src/net/policy.ts";
import { startRealSites } from "./support/real-sites.ts";
import { requireChrome } from "./support/setup-error.ts";
import { toolsDir } from "./support/tools.ts";

const CONTROL_ROLES =
  /^(button|link|textbox|searchbox|combobox|listbox|checkbox|radio|switch|slider|spinbutton|tab|menuitem|DisclosureTriangle|Date|InputTime|ColorWell)$/;
/** In the tree, yet not something that a person can see: clipped away, off the page, or a part of a native control. */
const UNSEEN = `function () {
  const box = this.getBoundingClientRect();
  const native = this.getRootNode().host?.matches("input,video");
  return native || box.width <= 1 || box.height <= 1 || box.right < 0 || box.bottom < 0 || !this.checkVisibility({ opacityProperty: true }) ? "" : this.outerHTML.slice(0, 140);
}`;

async function missing(tab: Tab, snapshot: string): Promise<{ controls: number; missed: string[] }> {
  const listed = new Set<number>();
  for (const [, ref = ""] of snapshot.matchAll(/\[(e\d+) /g)) {
    const [handle] = (await tab.main.call("approach", { ref }, "click")).handles;
    if (handle !== undefined)
      listed.add(
        (await tab.send("DOM.describeNode", { objectId: await tab.main.objectOf(handle) })).node.backendNodeId,
      );
  }
  const { nodes } = await tab.send("Accessibility.getFullAXTree");
  const controls = nodes.flatMap(({ ignored, role, backendDOMNodeId: id }) =>
    !ignored && id && CONTROL_ROLES.test(role?.value) ? [id] : [],
  );
  const missed: string[] = [];
  for (const backendNodeId of controls.filter((id) => !listed.has(id))) {
    const { objectId = "" } = (await tab.send("DOM.resolveNode", { backendNodeId })).object;
    const { result } = await tab.send("Runtime.callFunctionOn", { objectId, functionDeclaration: UNSEEN });
    if (result.value) missed.push(result.value);
  }
  return { controls: controls.length, missed };
}

/** Fields whose role, name and `near` no other field shares. */
function toldApart(snapshot: string): string {
  const fields =
    snapshot.match(/(?<=\[e\d+ )(textbox|combobox|select|checkbox|radio|slider|file) "[^"]*"( near "[^"]*")?/g) ?? [];
  const unique = fields.filter((field) => !field.includes('""') && fields.indexOf(field) === fields.lastIndexOf(field));
  return `${unique.length} of ${fields.length}`;
}

requireChrome();
using sites = await startRealSites();
const policy = createAddressPolicy({ allowPrivateHosts: ["127.0.0.1"] });
const chrome = new Chrome(await launchChrome({ dataDir: toolsDir, sandbox: true, policy }), await bundlePageScripts());
await chrome.start();
await chrome.main.configure({ viewport: { width: 1280, height: 720 } });
const driver = createDriver(chrome.main, new Redactor());
const options = {
  files: { save: () => Promise.reject(new Error("No file is expected.")), pathOf: async () => undefined },
};

const rows: Record<string, object> = {};
for (const [name, url] of Object.entries(sites.pages)) {
  await driver.act({ type: "goto", url }, options);
  if (name === "Django admin") {
    for (const field of ["Username", "Password"])
      await driver.act({ type: "fill", target: { name: field }, value: "admin" }, options);
    await driver.act({ type: "press", key: "Enter" }, options);
  }
  const [brief, full] = [(await driver.snapshot()).text, (await driver.snapshot({ view: "full" })).text];
  const { controls, missed } = await missing(await chrome.main.current(), full);
  rows[name] = {
    tokens: encode(brief).length,
    "full tokens": encode(full).length,
    "controls in the tree": controls,
    missed: missed.length,
    "fields told apart": toldApart(full),
  };
  for (const element of missed.slice(0, 5)) console.log(`${name} lacks ${element}`);
  await Bun.write(`${toolsDir}/snapshots/${name}.txt`, `${brief}\n\n==== full ====\n\n${full}\n`);
}
console.table(rows);
await chrome.close();
