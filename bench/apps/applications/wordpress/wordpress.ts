import { cpSync, existsSync, rmSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { requireProgram, SetupError } from "../../../support/setup-error.ts";
import { run } from "../../../support/tools.ts";
import { type Application, folderOf, originAt } from "../application.ts";
import { answers, startDaemon } from "../daemons.ts";
import { client, facts, sitePath, socketPath } from "./records.ts";

const ORIGIN = originAt(3);
const USER = "admin";
const PASSWORD = "Wordpress-bench-1";
const INSTALLED = "/usr/share/wordpress";
const THEME = "twentytwentythree";
const EXTENSIONS = { mysqli: "php-mysql", xml: "php-xml", mbstring: "php-mbstring" };
const folder = folderOf("wordpress");
const account = userInfo().username;

const SETTINGS = `<?php
define('DB_HOST', 'localhost:${socketPath}');
define('DB_NAME', 'wordpress');
define('DB_USER', '${account}');
define('DB_PASSWORD', '');
define('DB_CHARSET', 'utf8mb4');
define('WP_HOME', '${ORIGIN}');
define('WP_SITEURL', '${ORIGIN}');
define('WP_HTTP_BLOCK_EXTERNAL', true);
define('AUTOMATIC_UPDATER_DISABLED', true);
define('DISABLE_WP_CRON', true);
$_SERVER['HTTP_HOST'] ??= '${new URL(ORIGIN).host}';
$table_prefix = 'wp_';
require_once ABSPATH . 'wp-settings.php';
`;

function checkPrograms(): void {
  const missing = (name: string): SetupError =>
    new SetupError(`${name} is missing: apt-get install --no-install-recommends ${name}`);
  if (!existsSync(INSTALLED)) throw missing("wordpress");
  if (!existsSync(join(INSTALLED, "wp-content/themes", THEME))) throw missing(`wordpress-theme-${THEME}`);
  requireProgram("php", "apt-get install php-cli");
  requireProgram("mariadbd", "apt-get install mariadb-server, and have /usr/sbin on the PATH");
  const loaded = run(["php", "-m"]).split("\n");
  for (const [extension, name] of Object.entries(EXTENSIONS)) {
    if (!loaded.includes(extension)) throw missing(name);
  }
}

async function startDatabase(): Promise<void> {
  const options = ["--no-defaults", `--user=${account}`, `--datadir=${join(folder, "database")}`];
  run(["mariadb-install-db", ...options]);
  await startDaemon({
    name: "mariadb",
    folder,
    command: ["mariadbd", ...options, `--socket=${socketPath}`, "--skip-networking"],
    isReady: () => Bun.spawnSync([...client, "--execute", "CREATE DATABASE IF NOT EXISTS wordpress"]).success,
  });
}

async function copySite(): Promise<void> {
  run(["cp", "--recursive", "--dereference", INSTALLED, sitePath]);
  rmSync(join(sitePath, "wp-content/plugins/akismet"), { recursive: true, force: true });
  cpSync(join(import.meta.dir, "offline.php"), join(sitePath, "wp-content/mu-plugins/offline.php"));
  await Bun.write(join(sitePath, "wp-config.php"), SETTINGS);
}

async function start(): Promise<void> {
  await startDatabase();
  await copySite();
  run(["php", join(import.meta.dir, "seed.php"), USER, PASSWORD], sitePath);
  await startDaemon({
    name: "wordpress",
    folder,
    command: ["php", "-d", "opcache.enable_cli=1", "-S", new URL(ORIGIN).host, "-t", sitePath],
    env: { PHP_CLI_SERVER_WORKERS: "4" },
    isReady: () => answers(ORIGIN),
  });
}

export const wordpress: Application = {
  name: "wordpress",
  origin: ORIGIN,
  login: {
    url: `${ORIGIN}/wp-login.php`,
    user: USER,
    password: PASSWORD,
    task: `Fill "Username or Email Address" with "${USER}", fill "Password" with {{password}}, click the "Log In" button`,
  },
  checkPrograms,
  start,
  facts,
};
