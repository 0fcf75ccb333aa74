import { type AddressInfo, createServer } from "node:net";
import puppeteer from "puppeteer";
import { scratchFolder } from "../support/browser.ts";
import { programs } from "../support/programs.ts";
import { until } from "../support/server.ts";

const UUID = "5b0c1a52-7d0e-4c57-9a3e-1f6d2c8b4e90";

/** Firefox's own calls. Loopback needs no name server and goes round the proxy; all else ends at the proxy. */
const quietBehind = (proxyPort: number) => ({
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "network.proxy.type": 1,
  "network.proxy.socks": "127.0.0.1",
  "network.proxy.socks_port": proxyPort,
  "network.proxy.socks5_remote_dns": true,
  "network.proxy.failover_direct": false,
  "network.proxy.allow_bypass": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "browser.region.network.url": "",
  "dom.push.connection.enabled": false,
  "extensions.systemAddon.update.enabled": false,
  "media.gmp-manager.updateEnabled": false,
  "toolkit.telemetry.enabled": false,
  "datareporting.healthreport.uploadEnabled": false,
});

/** A person's own Firefox, with the built extension's sidebar open. With a `display` it has real windows. */
export async function openOwnFirefox(stack: AsyncDisposableStack, extension: string, display = "") {
  const deadEnd = stack.adopt(
    createServer((socket) => socket.destroy()),
    (server) => void server.close(),
  );
  await new Promise<void>((resolve) => deadEnd.listen(0, "127.0.0.1", resolve));
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: programs.firefox,
    headless: !display,
    timeout: 120_000,
    env: { PATH: process.env.PATH, HOME: scratchFolder(), DISPLAY: display },
    defaultViewport: null,
    args: ["--remote-allow-system-access"],
    extraPrefsFirefox: {
      ...quietBehind((deadEnd.address() as AddressInfo).port),
      "extensions.webextensions.uuids": JSON.stringify({ "extension@legwork.invalid": UUID }),
    },
  });
  stack.defer(() => browser.close());
  await browser.installExtension(extension);
  // The driver does not see the sidebar, but a page of the extension's does. Nor does it hear that this has loaded.
  const backstage = await browser.newPage();
  backstage.goto(`moz-extension://${UUID}/popup.html`).catch(() => {});
  const inSidebar = (work: (document: Document, ...args: any[]) => unknown, ...args: string[]) => {
    const document = 'browser.extension.getViews({ type: "sidebar" })[0].document';
    return backstage.evaluate(`(${work})(${document}, ...${JSON.stringify(args)})`).catch(() => undefined);
  };
  const text = () => inSidebar((document) => document.body.innerText).then(String);
  const keepTrying = (look: () => Promise<unknown>, what: string) =>
    until(look).catch(async () => Promise.reject(new Error(`The sidebar has no "${what}":\n${await text()}`)));

  function press(document: Document, name: string) {
    const button = [...document.querySelectorAll("button")].find((each) => each.innerText === name && !each.disabled);
    button?.click();
    return button !== undefined;
  }
  function type(document: Document, css: string, value: string) {
    const field = document.querySelector(css)!;
    Reflect.set(Object.getPrototypeOf(field), "value", value, field);
    return field.dispatchEvent(new Event("input", { bubbles: true }));
  }

  return {
    browser,
    sees: (words: string) => keepTrying(async () => (await text()).includes(words), words),
    holds: (work: (document: Document) => unknown) => keepTrying(() => inSidebar(work), `${work}`),
    press: (name: string) => keepTrying(() => inSidebar(press, name), name),
    type: (css: string, value: string) => keepTrying(() => inSidebar(type, css, value), css),
  };
}
