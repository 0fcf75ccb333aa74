import { LegworkError } from "../../base/errors.ts";
import { API_ROOT } from "../../contract/paths.ts";
import type { Session } from "../../contract/sessions.ts";
import { openDoor } from "../../runs/sessions/wires.ts";
import type { Api } from "../env.ts";
import { type Call, route } from "../route.ts";
import { checkUpgrade, socketUrl, upgrade } from "../sockets.ts";

/** Adds the addresses of a session's WebSockets. Their signatures open that session alone. */
export function withSocketUrls<Told extends Session>({ services }: Api, { c, principal }: Call, session: Told): Told {
  const { id: sessionId, cdp, browser } = session;
  const sign = (name: string): string =>
    services.access.signPath({ tenantId: principal.tenantId, sessionId }, `${API_ROOT}/sessions/${sessionId}/${name}`);
  return {
    ...session,
    ...(cdp && { cdpUrl: socketUrl(c, sign("cdp")) }),
    ...(browser === "relayed" && principal.pairingId && { relayUrl: sign("relay") }),
  };
}

export function addSocketRoutes(api: Api): void {
  const { sessions, pairings, context } = api.services;

  route(
    api,
    {
      method: "get",
      path: "/sessions/{id}/cdp",
      name: "connectCdp",
      summary: "Connect Playwright or Puppeteer to a session",
      description: "A WebSocket that speaks the Chrome DevTools Protocol. Use the session's `cdpUrl`.",
      audience: "link",
    },
    async ({ c, principal, param }) => {
      const session = await sessions.find(principal, param("id"));
      if (!context.settings.CDP) throw new LegworkError("forbidden", "The CDP door is off.");
      checkUpgrade(c);
      using door = await openDoor(session);
      return upgrade(c, door.admit);
    },
  );

  route(
    api,
    {
      method: "get",
      path: "/sessions/{id}/relay",
      name: "connectRelay",
      summary: "Relay a handed-over tab",
      description: "The extension's WebSocket. It must come from the `Origin` that was paired.",
      audience: "link",
    },
    async ({ c, principal, param }) => {
      const { relay, row } = await sessions.find(principal, param("id"));
      await pairings.checkOrigin(row.id, c.req.header("origin"));
      if (!relay) throw new LegworkError("conflict", "This session has a browser of the server's.");
      return upgrade(c, (wire) => relay.accept(wire));
    },
  );
}
