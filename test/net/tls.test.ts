import { expect, test } from "bun:test";
import { join } from "node:path";
import { getCACertificates, setDefaultCACertificates } from "node:tls";
import { Server as UpstreamProxy } from "proxy-chain";
import { createGuardedFetch } from "../../src/net/fetch.ts";
import { scratchFolder } from "../support/browser.ts";
import { policyAllowing, startSite } from "./sites.ts";

test.skipIf(!Bun.which("openssl"))("https checks the certificate against the name, not the address", async () => {
  const [keyFile, certFile] = ["key", "cert"].map((name) => join(scratchFolder(), name));
  await Bun.$`openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext subjectAltName=DNS:localhost -keyout ${keyFile} -out ${certFile}`.quiet();
  const tls = { key: await Bun.file(keyFile).text(), cert: await Bun.file(certFile).text() };
  const site = startSite(() => new Response("secure"), { tls });
  const upstream = new UpstreamProxy({ host: "127.0.0.1", port: 0, serverType: "https", httpsOptions: tls });
  await upstream.listen();
  const guardedFetch = createGuardedFetch(policyAllowing("site.test", "localhost"));
  const read = async (host, options?) => (await guardedFetch(`https://${host}:${site.port}/`, options)).body.text();

  await expect(read("localhost")).rejects.toThrow(/self.signed/);
  const trusted = getCACertificates();
  setDefaultCACertificates([tls.cert]);
  try {
    expect(await read("localhost")).toBe("secure");
    expect(await read("localhost", { upstream: `https://localhost:${upstream.port}` })).toBe("secure");
    await expect(read("site.test")).rejects.toThrow("altnames");
    expect(site.seen).toHaveLength(2);
  } finally {
    setDefaultCACertificates(trusted);
    await Promise.all([site.stop(), upstream.close(true)]);
  }
});
