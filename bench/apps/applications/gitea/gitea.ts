import { copyFileSync, existsSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { condaInstall } from "../../../../.ci/installers.ts";
import { requireProgram, SetupError } from "../../../support/setup-error.ts";
import { run, toolsDir } from "../../../support/tools.ts";
import { type Application, folderOf } from "../application.ts";
import { answers, startDaemon } from "../daemons.ts";
import { ORIGIN, PASSWORD, USER } from "./api.ts";
import { facts } from "./facts.ts";
import { COLLABORATORS, seed } from "./seed.ts";

const VERSION = "1.25.5";
const folder = folderOf("gitea");
const isRoot = process.getuid?.() === 0;
/** Gitea refuses to run as root. */
const account = isRoot ? "nobody" : userInfo().username;
const asAccount = isRoot ? ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"] : [];

const SETTINGS = `RUN_USER = ${account}
WORK_PATH = ${folder}

[server]
ROOT_URL = ${ORIGIN}/
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${new URL(ORIGIN).port}
OFFLINE_MODE = true
DISABLE_SSH = true

[database]
DB_TYPE = sqlite3
PATH = ${folder}/gitea.db

[security]
INSTALL_LOCK = true
DISABLE_WEBHOOKS = true

[service]
REQUIRE_SIGNIN_VIEW = true
DISABLE_REGISTRATION = true

; Everything below could call another host.
[actions]
ENABLED = false
[cron.update_checker]
ENABLED = false
[mailer]
ENABLED = false
[openid]
ENABLE_OPENID_SIGNIN = false
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
`;

function findProgram(): string {
  const prefix = join(toolsDir, "gitea");
  const pinned = join(prefix, "bin/gitea");
  if (existsSync(pinned) || condaInstall(prefix, `gitea=${VERSION}`)) return pinned;
  const onPath = Bun.which("gitea");
  if (!onPath) throw new SetupError(`gitea is missing: put ${VERSION} on the PATH, or micromamba to install it with.`);
  return onPath;
}

function checkPrograms(): void {
  requireProgram("git", "apt-get install git");
  if (isRoot) requireProgram("setpriv", "apt-get install util-linux");
  findProgram();
}

async function start(): Promise<void> {
  // The account may have no way into the folder where the program was installed.
  const program = join(folder, "gitea");
  copyFileSync(findProgram(), program);
  await Bun.write(join(folder, "app.ini"), SETTINGS);
  if (isRoot) run(["chown", "-R", account, folder]);

  const command = [...asAccount, program, "--config", join(folder, "app.ini")];
  const env = { HOME: folder, USER: account, PATH: "/usr/local/bin:/usr/bin:/bin" };
  run([...command, "migrate"], folder, env);
  for (const user of [USER, ...COLLABORATORS]) {
    const details = [`--username=${user}`, `--password=${PASSWORD}`, `--email=${user}@example.test`];
    run([...command, "admin", "user", "create", ...details, "--must-change-password=false"], folder, env);
  }
  await startDaemon({ name: "gitea", folder, command: [...command, "web"], env, isReady: () => answers(ORIGIN) });
  await seed();
}

export const gitea: Application = {
  name: "gitea",
  origin: ORIGIN,
  login: {
    url: `${ORIGIN}/user/login`,
    user: USER,
    password: PASSWORD,
    task: `Fill "Username or Email Address" with "${USER}", fill "Password" with {{password}}, press Enter`,
  },
  checkPrograms,
  start,
  facts,
};
