import { accessSync, constants, existsSync } from "node:fs";
import { join } from "node:path";
import { requireProgram, SetupError } from "../../../support/setup-error.ts";
import { run } from "../../../support/tools.ts";
import { type Application, folderOf } from "../application.ts";
import { answers, startDaemon } from "../daemons.ts";
import { databasePath, facts, ORIGIN, PASSWORD, USER } from "./records.ts";

const INSTALLED = "/usr/share/redmine";
const DEBIAN_SETTINGS = "/etc/redmine/default/database.yml";
const INSTALL = "apt-get install --no-install-recommends redmine redmine-sqlite";
const folder = folderOf("redmine");

function checkPrograms(): void {
  if (!existsSync(INSTALLED)) throw new SetupError(`redmine is missing: ${INSTALL}`);
  requireProgram("ruby", INSTALL);
  try {
    accessSync(DEBIAN_SETTINGS, constants.R_OK);
  } catch {
    throw new SetupError(`redmine cannot read ${DEBIAN_SETTINGS}: run as root or as www-data.`);
  }
}

async function start(): Promise<void> {
  const env = {
    RAILS_ENV: "production",
    RAILS_LOG_TO_STDOUT: "1",
    RAILS_SERVE_STATIC_FILES: "1",
    DATABASE_URL: `sqlite3:${databasePath}?timeout=20000`,
  };
  run(["ruby", "bin/rails", "runner", join(import.meta.dir, "seed.rb"), PASSWORD], INSTALLED, env);
  const command = ["ruby", join(import.meta.dir, "serve.rb"), new URL(ORIGIN).port, join(folder, "files")];
  await startDaemon({ name: "redmine", folder, command, env, isReady: () => answers(ORIGIN) });
}

export const redmine: Application = {
  name: "redmine",
  origin: ORIGIN,
  login: {
    url: `${ORIGIN}/login`,
    user: USER,
    password: PASSWORD,
    task: `Fill "Login" with "${USER}", fill "Password" with {{password}}, click the "Login" button`,
  },
  checkPrograms,
  start,
  facts,
};
