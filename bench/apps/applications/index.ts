import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SetupError } from "../../support/setup-error.ts";
import { type Application, folderOf } from "./application.ts";
import { answers, daemonsIn, stopDaemons } from "./daemons.ts";
import { gitea } from "./gitea/gitea.ts";
import { redmine } from "./redmine/redmine.ts";
import { wordpress } from "./wordpress/wordpress.ts";

export const applications = [gitea, redmine, wordpress];

/** Says whether the set-up got to its end. It also marks the folder as one that may be deleted. */
const statePath = ({ name }: Application): string => join(folderOf(name), "legwork-bench.state");

async function isUp(application: Application): Promise<boolean> {
  if (daemonsIn(folderOf(application.name)).length === 0) return false;
  const state = Bun.file(statePath(application));
  const isSeeded = (await state.exists()) && (await state.text()) === "ready";
  return isSeeded && answers(application.origin);
}

/** Stops it and deletes its data. */
export async function down(application: Application): Promise<void> {
  if (!existsSync(statePath(application))) return;
  const folder = folderOf(application.name);
  await stopDaemons(folder);
  rmSync(folder, { recursive: true, force: true });
}

/** Starts it with fresh data, unless it is running. Says whether it had to. */
export async function up(application: Application): Promise<boolean> {
  if (await isUp(application)) return false;
  const { name, origin } = application;
  const folder = folderOf(name);
  await down(application);
  application.checkPrograms();
  if (existsSync(folder)) throw new SetupError(`${folder} is not this benchmark's: set APPS_DIR to another folder.`);
  if (await answers(origin)) throw new SetupError(`${name} needs ${origin}, where something else is listening.`);

  console.error(`Setting up ${name} in ${folder}…`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(statePath(application), "starting");
  try {
    await application.start();
  } catch (error) {
    // The folder stays, for its logs.
    await stopDaemons(folder);
    throw error;
  }
  writeFileSync(statePath(application), "ready");
  return true;
}

/** Has them running until it is disposed of. Those that were already running are left so. */
export async function borrow(wanted: Application[]): Promise<AsyncDisposable> {
  await using started = new AsyncDisposableStack();
  for (const application of wanted) {
    if (await up(application)) started.defer(() => down(application));
  }
  return started.move();
}
