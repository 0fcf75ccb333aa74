import { readdirSync, readFileSync } from "node:fs";

/** The Chrome processes whose profile folder is in this data folder, and so were started by that server. Linux only. */
export function chromesOf(dataDir: string) {
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        const command = readFileSync(`/proc/${pid}/cmdline`, "utf8");
        return command.includes(`--user-data-dir=${dataDir}/`) ? [Number(pid)] : [];
      } catch {
        return [];
      }
    });
}

export function killChromesOf(dataDir: string) {
  for (const pid of chromesOf(dataDir)) {
    try {
      process.kill(pid, "SIGKILL");
    } catch {
      // It went with its parent.
    }
  }
}
