import { LegworkError } from "../base/errors.ts";
import { MB } from "../base/units.ts";
import { LIMITS } from "./limits.ts";
import { memoryBelow } from "./memory.ts";
import type { Command, CommandResult } from "./sandbox.ts";
import { pack, type Tree, unpack } from "./tree.ts";

const MEMORY_CHECK_MS = 250;
/** An archive has headers and padding beside its files' bytes. */
const MAX_ARCHIVE_BYTES = LIMITS.diskBytes + 4 * MB;

/** The start of a stream, up to a number of bytes. */
async function gather(
  stream: ReadableStream<Uint8Array<ArrayBuffer>>,
  most: number,
  onExcess: () => void,
): Promise<Blob> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    size += chunk.length;
    if (size <= most) continue;
    onExcess();
    break;
  }
  return new Blob(chunks).slice(0, most);
}

/**
 * Runs a sandbox's process within the limits on time, memory and output. The process reads the workspace as an archive
 * from stdin, writes the command's output to stderr and the changed workspace to stdout, and exits as the command did.
 */
export async function supervise(
  argv: string[],
  tree: Tree,
  { timeoutMs = LIMITS.timeoutMs, signal }: Command,
): Promise<CommandResult> {
  const stdin = await pack(tree);
  signal?.throwIfAborted();
  const child = Bun.spawn(argv, {
    stdin,
    stdout: "pipe",
    stderr: "pipe",
    env: {},
    cwd: "/",
    signal,
    killSignal: "SIGKILL",
  });
  let exceeded: string | undefined;
  const end = (limit: string): void => {
    exceeded ??= limit;
    child.kill("SIGKILL");
  };
  using _deadline = setTimeout(() => end(`its time limit of ${timeoutMs / 1000} s`), timeoutMs);
  using _watch = setInterval(async () => {
    if ((await memoryBelow(child.pid)) > LIMITS.memoryBytes)
      end(`its limit of ${LIMITS.memoryBytes / MB} MB of memory`);
  }, MEMORY_CHECK_MS);

  const [said, archive, exitCode] = await Promise.all([
    gather(child.stderr, LIMITS.outputBytes, () => end(`its limit of ${LIMITS.outputBytes / MB} MB of output`)),
    gather(child.stdout, MAX_ARCHIVE_BYTES, () => end(`its limit of ${LIMITS.diskBytes / MB} MB of disk`)),
    child.exited,
  ]);
  signal?.throwIfAborted();
  const output = await said.text();
  if (exceeded) return { output, exceeded };
  // No archive must not be taken for an emptied workspace.
  if (archive.size === 0 || child.signalCode)
    throw new LegworkError(
      "command_failed",
      `The sandbox failed, and no file was changed: ${output.trim().slice(-300)}`,
    );
  return { output, exitCode, tree: await unpack(archive) };
}
