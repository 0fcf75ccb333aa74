import { spawnServer } from "../../test/support/server.ts";
import { type Contender, VIEWPORT } from "./contender.ts";

/** Over its HTTP API, in a process of its own, with the guard, settling and read-back on. */
export async function legwork(): Promise<Contender> {
  const server = await spawnServer();
  const session = await server.post("/sessions", { viewport: VIEWPORT, idleTimeoutMs: 3_600_000 });
  const act = async (actions: object[]): Promise<string> => {
    const { results, snapshot } = await server.post(
      `/sessions/${session.id}/actions`,
      { actions, snapshot: "page" },
      { as: session.token },
    );
    if (!results.at(-1).ok) throw new Error(`Legwork: ${results.at(-1).error.message}`);
    return snapshot.text;
  };
  return {
    name: "Legwork",
    open: (url) => act([{ type: "goto", url }]),
    snapshot: async () => (await server.get(`/sessions/${session.id}/snapshot`, { as: session.token })).text,
    refOf: (snapshot, name) => snapshot.match(new RegExp(`\\[(e\\d+) \\w+ "${name}"`))?.[1],
    click: (ref) => act([{ type: "click", target: { ref } }]),
    fill: (fields) => act(fields.map(([ref, value]) => ({ type: "fill", target: { ref }, value }))),
    [Symbol.asyncDispose]: server.close,
  };
}
