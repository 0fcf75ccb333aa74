import { tmpdir } from "node:os";
import { programs } from "./programs.ts";
import { freePort, until } from "./server.ts";

export async function isListening(port: number) {
  const socket = await Bun.connect({ hostname: "127.0.0.1", port, socket: { data() {} } }).catch(() => undefined);
  socket?.end();
  return socket !== undefined;
}

/** A Redis of the test's own, which keeps nothing on disk. */
export async function startRedis(port = freePort()) {
  const command = [programs.redis!, "--bind", "127.0.0.1", "--port", `${port}`, "--save", ""];
  const child = Bun.spawn(command, { cwd: tmpdir(), stdout: "ignore" });
  await until(() => isListening(port));
  async function close() {
    child.kill("SIGKILL");
    await child.exited;
  }
  return { url: `redis://127.0.0.1:${port}`, port, close, [Symbol.asyncDispose]: close };
}
