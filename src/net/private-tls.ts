import { createHash, generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import type { Socket } from "node:net";
import type { Duplex } from "node:stream";
import { createSecureContext, type SecureContext, TLSSocket } from "node:tls";
import { codeOf } from "./failures.ts";
import type { Route } from "./route.ts";
import { endpointOf, secure } from "./sockets.ts";

const TLS_HANDSHAKE = 0x16;
const MAX_ENDPOINTS_KEPT = 2000;
/** Faults that no other authority would mend. */
const OWN_FAULT = /ALTNAME_INVALID|HAS_EXPIRED|NOT_YET_VALID/;

/** The proxy's own key pair, which never leaves this process's memory. */
const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });

/** Chrome is started with this, and then accepts the key above for any host. */
export const PROXY_KEY_HASH = createHash("sha256")
  .update(publicKey.export({ type: "spki", format: "der" }))
  .digest("base64");

let ownContext: Promise<SecureContext> | undefined;

async function makeContext(): Promise<SecureContext> {
  const keyPair = {
    publicKey: publicKey.export({ type: "spki", format: "pem" }).toString(),
    privateKey: privateKey.export({ type: "pkcs8", format: "pem" }).toString(),
  };
  const { generate } = await import("selfsigned");
  const name = [{ name: "commonName", value: "Legwork" }];
  const { cert } = await generate(name, { keyType: "ec", algorithm: "sha256", keyPair });
  return createSecureContext({ cert, key: keyPair.privateKey });
}

/** Chrome also tunnels a plain WebSocket. */
async function opensTls(client: Duplex, signal: AbortSignal): Promise<boolean> {
  await once(client, "readable", { signal });
  const first: Buffer | null = client.read();
  if (first) client.unshift(first);
  return first?.[0] === TLS_HANDSHAKE;
}

export interface TunnelEnds {
  client: Duplex;
  site: Socket;
}

/** Takes the two ends of a new tunnel, and gives the two that are to be joined. */
export type PrivateTls = (ends: TunnelEnds, url: URL, signal: AbortSignal) => Promise<TunnelEnds>;

/**
 * Chrome takes authorities and client certificates only from the system's own stores. So for a host that needs either,
 * the proxy makes and checks the TLS connection itself, and speaks TLS to Chrome under its own key. Every other host's
 * bytes pass untouched, and Chrome checks those.
 */
export function createPrivateTls(route: Route, authorities: string[]): PrivateTls {
  const leftToChrome = new Set<string>();

  /** Undefined, with the socket spent, unless one of the private authorities vouches for the site. */
  async function securePrivately(site: Socket, url: URL, signal: AbortSignal): Promise<Socket | undefined> {
    try {
      return await secure(site, url, { ca: authorities }, signal);
    } catch (error) {
      if (signal.aborted || OWN_FAULT.test(codeOf(error))) throw error;
      if (leftToChrome.size >= MAX_ENDPOINTS_KEPT) leftToChrome.clear();
      // A connection that merely broke says nothing of who signed the certificate.
      if (/CERT|SIGNATURE/.test(codeOf(error))) leftToChrome.add(endpointOf(url));
      return undefined;
    }
  }

  return async ({ client, site }, url, signal) => {
    const hasKeys = route.keysFor(url) !== undefined;
    const mayBePrivate = authorities.length > 0 && !leftToChrome.has(endpointOf(url));
    if (!(hasKeys || mayBePrivate) || !(await opensTls(client, signal))) return { client, site };
    ownContext ??= makeContext();
    const secureContext = await ownContext;
    const secured = hasKeys ? await route.secure(site, url, signal) : await securePrivately(site, url, signal);
    if (!secured) return { client, site: await route.tunnel(url, signal) };
    const inner = new TLSSocket(client, { isServer: true, secureContext });
    return { client: inner.on("error", () => client.destroy()), site: secured };
  };
}
