// Trac and Roundup, each new and on loopback, with a few records.
import { Database } from "bun:sqlite";
import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pythonPackages, run, startProgram } from "../support/tools.ts";

export const ROUNDUP_PASSWORD = "larch-street-77";
export const SUBJECTS = ["Door sticks", "Lift is slow", "Lamp flickers"];

export type Trackers = Awaited<ReturnType<typeof startTrackers>>;

export async function startTrackers() {
  const bin = await pythonPackages("trackers", ["Trac==1.6", "roundup==2.6.0"]);
  using stack = new DisposableStack();
  const folder = stack.use(mkdtempDisposableSync(join(tmpdir(), "legwork-trackers-"))).path;
  const [tracHome, roundupHome] = [join(folder, "trac"), join(folder, "roundup")];

  run([join(bin, "trac-admin"), tracHome, "initenv", "Office", "sqlite:db/trac.db"]);
  const tracDb = stack.use(new Database(join(tracHome, "db/trac.db")));
  tracDb.run("INSERT INTO permission VALUES ('anonymous', 'TRAC_ADMIN')");
  for (const subject of SUBJECTS) {
    const fields = "type, time, changetime, priority, reporter, status, summary, description";
    tracDb.run(`INSERT INTO ticket (${fields}) VALUES ('defect', 1e15, 1e15, 'major', 'ana', 'new', ?, '')`, [subject]);
  }
  const tracd = (port: number) => [join(bin, "tracd"), "-s", "-b", "127.0.0.1", "-p", `${port}`, tracHome];
  const trac = stack.use(await startProgram(tracd));

  const admin = (...words: string[]) => run([join(bin, "roundup-admin"), "-i", roundupHome, ...words]);
  function serveRoundup(port: number): string[] {
    const settings = `tracker_web=http://127.0.0.1:${port}/office/,mail_domain=example.test,mail_debug=${folder}/mail`;
    admin("install", "classic", "sqlite", `${settings},password_pbkdf2_default_rounds=1000`);
    admin("initialise", ROUNDUP_PASSWORD);
    for (const name of ["bruno", "carla"]) admin("create", "user", `username=${name}`, "roles=User");
    for (const subject of SUBJECTS) admin("create", "issue", `title=${subject}`, "priority=bug");
    // Its own server will not run as root.
    const program = `from wsgiref.simple_server import *; from socketserver import ThreadingMixIn
from roundup.cgi.wsgi_handler import RequestDispatcher
tracker = RequestDispatcher(${JSON.stringify(roundupHome)})
def app(env, start): env["PATH_INFO"] = env["PATH_INFO"].removeprefix("/office"); return tracker(env, start)
make_server("127.0.0.1", ${port}, app, type("Server", (ThreadingMixIn, WSGIServer), {})).serve_forever()`;
    return [join(bin, "python"), "-c", program];
  }
  const roundup = stack.use(await startProgram(serveRoundup));
  const roundupDb = stack.use(new Database(join(roundupHome, "db/db"), { readonly: true }));

  const held = stack.move();
  return {
    trac: { url: trac.url, db: tracDb },
    roundup: { url: `${roundup.url}/office`, db: roundupDb },
    [Symbol.dispose]: () => held.dispose(),
  };
}
