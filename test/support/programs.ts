import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** Where the set-up puts programs that the system's package manager does not have. */
export const toolsDir = join(import.meta.dir, "../../.tools");

const PATH = [process.env.PATH, "/usr/sbin", join(toolsDir, "conda/bin")].join(delimiter);
const onPath = (name: string) => Bun.which(name, { PATH }) ?? undefined;
const present = (path: string) => (existsSync(path) ? path : undefined);

/** The path of each optional program that some tests need, or undefined where it is missing. */
export const findPrograms = () => ({
  redis: onPath("redis-server"),
  seaweedfs: onPath("weed"),
  bubblewrap: onPath("bwrap"),
  chromium: onPath("chromium") ?? onPath("google-chrome"),
  firefox: onPath("firefox-esr") ?? onPath("firefox"),
  xvfb: onPath("Xvfb"),
  /** A Python that has the client in clients/python and its development tools. */
  python: present(join(toolsDir, "python/bin/mypy")) && join(toolsDir, "python/bin/python"),
});

export const programs = findPrograms();
