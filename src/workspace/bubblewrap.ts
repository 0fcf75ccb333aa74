import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { describeSystem } from "./description.ts";
import { LIMITS } from "./limits.ts";
import { ENVIRONMENT, type Sandbox } from "./sandbox.ts";
import { supervise } from "./supervise.ts";
import { HOME } from "./tree.ts";

const NOBODY = 65534;
/** Programs and what they load. Not all of /usr: servers are often installed in /usr/src or /usr/local. */
const SYSTEM = [
  "/usr/bin",
  "/usr/lib",
  "/usr/lib64",
  "/usr/libexec",
  "/usr/share",
  "/bin",
  "/lib",
  "/lib64",
  "/etc/alternatives",
  "/etc/ld.so.cache",
];
const NOTABLE = ["awk", "sed", "grep", "python3", "perl", "node", "jq", "bc", "sqlite3", "pdftotext", "unzip"];

/**
 * The sandbox's first process, which no command can signal. It unpacks the workspace, runs the
 * command, kills whatever that left running, and packs the workspace again.
 */
const INIT_SCRIPT = `
tar -x --no-same-owner --warning=none || exit
exec 3>&2 2>/dev/null
prlimit --nproc=${LIMITS.processes} --data=${LIMITS.memoryBytes} --fsize=${LIMITS.diskBytes} --nofile=256 --core=0 \\
  nice bash -c -- "$1" </dev/null >&3 2>&3 3>&-
status=$?
kill -KILL -1
chmod -R u+rwX ${HOME} && tar -c --hard-dereference --warning=none . 2>&3
exit $status`;

function systemMounts(privateFolders: string[]): string[] {
  const present = SYSTEM.filter((path) => existsSync(path));
  const hidden = privateFolders
    .filter((folder) => existsSync(folder))
    .map((folder) => realpathSync(folder))
    .filter((folder) => present.some((path) => folder.startsWith(`${path}/`)));
  const outermost = hidden.filter((folder) => !hidden.some((other) => folder.startsWith(`${other}/`)));
  return [
    ...present.flatMap((path) =>
      lstatSync(path).isSymbolicLink() ? ["--symlink", readlinkSync(path), path] : ["--ro-bind", path, path],
    ),
    ...[...new Set(outermost)].flatMap((folder) => ["--tmpfs", folder, "--remount-ro", folder]),
  ];
}

/** `privateFolders` stay hidden even if they lie among the system's. */
export function createBubblewrap(bwrap: string, privateFolders: string[]): Sandbox {
  // The kernel holds root to no limit on processes, even in a namespace.
  const asNobody = [Bun.which("setpriv") ?? "setpriv", `--reuid=${NOBODY}`, `--regid=${NOBODY}`, "--clear-groups"];
  const start = [
    ...(process.getuid?.() === 0 ? asNobody : []),
    ...[bwrap, "--unshare-all", "--unshare-user", "--disable-userns", "--die-with-parent", "--new-session"],
    ...["--as-pid-1", "--hostname", "workspace", ...systemMounts(privateFolders), "--proc", "/proc", "--dev", "/dev"],
    ...[HOME, "/tmp"].flatMap((folder) => ["--size", String(LIMITS.diskBytes), "--tmpfs", folder]),
    ...["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", HOME],
  ];
  const programs = NOTABLE.filter((name) => Bun.which(name, { PATH: ENVIRONMENT.PATH }));
  return {
    name: "bubblewrap",
    description: describeSystem(`Linux with bash, coreutils, ${programs.join(", ")}.`),
    run(tree, command) {
      const env = Object.entries({ ...command.env, ...ENVIRONMENT }).flatMap((pair) => ["--setenv", ...pair]);
      return supervise([...start, ...env, "bash", "-c", INIT_SCRIPT, "steward", command.script], tree, command);
    },
  };
}
