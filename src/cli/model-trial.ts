import { randomInt } from "node:crypto";
import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { plural } from "../client/describe.ts";
import type { Legwork, Run } from "../client/index.ts";
import type { RunRequest } from "../contract/runs.ts";
import { connect, directTo } from "./connect.ts";
import type { ModelProbe, Product } from "./product.ts";
import { typedHosts } from "./typed-hosts.ts";

const FORM = { modelCalls: 6, timeoutMs: 40_000 };
const PICTURE = { modelCalls: 2, timeoutMs: 20_000 };

const FORM_PAGE = `<h1>Book a meeting room</h1><form method="post">
<p><label>Your name <input name="name"></label>
<p><label>Room <select name="room"><option>Oslo (4 seats)<option>Lima (12 seats)<option>Pune (6 seats)</select></label>
<p><button>Book</button></form>`;

/** Only the picture shows where the disc is, and it lies where pixels and thousandths disagree. */
const PICTURE_PAGE = `<body style="margin:0"><p id="said" style="position:fixed"></p><canvas width="1280" height="780"></canvas><script>
const canvas = document.querySelector("canvas"), pen = canvas.getContext("2d");
for (const [colour, x, y] of [["blue", 300, 200], ["green", 420, 600], ["red", 1080, 520]]) {
  pen.fillStyle = colour; pen.beginPath(); pen.arc(x, y, 90, 0, 7); pen.fill();
}
canvas.onclick = async ({ x, y }) => {
  said.textContent = Math.hypot(x - 1080, y - 520) > 90 ? "Missed" : await (await fetch("/hit")).text();
};
</script>`;

export interface Finding {
  /** Undefined for a lack that does not rule the model out. */
  ok: boolean | undefined;
  text: string;
}

/** Each trial is judged by what this site received, not by what the model says. */
function startSite(): { url: string; bookings: string[]; hits: number } & AsyncDisposable {
  const page = (html: string): Response =>
    new Response(`<!doctype html><title>Trial</title>${html}`, { headers: { "content-type": "text/html" } });
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request): Promise<Response> {
      const { pathname } = new URL(request.url);
      if (pathname === "/picture") return page(PICTURE_PAGE);
      if (pathname === "/hit") return new Response(`Hit number ${++site.hits} on the red disc`);
      if (request.method !== "POST") return page(FORM_PAGE);
      const booking = [...new URLSearchParams(await request.text()).values()].join(", ");
      site.bookings.push(booking);
      return page(`<h1>Booked</h1><p>Booking ${randomInt(1000, 9999)} is confirmed: ${Bun.escapeHTML(booking)}`);
    },
  });
  const bookings: string[] = [];
  const site = { url: server.url.origin, bookings, hits: 0, [Symbol.asyncDispose]: () => server.stop(true) };
  return site;
}

type Site = ReturnType<typeof startSite>;

async function runOn(legwork: Legwork, request: RunRequest): Promise<Run> {
  return legwork.runs.wait((await legwork.runs.create({ ...request, learn: false })).id);
}

async function tryForm(legwork: Legwork, site: Site): Promise<Finding> {
  const task = "Book a room that seats ten people, in the name of Ana Lima.";
  const started = performance.now();
  const { error, usage } = await runOn(legwork, { task, url: site.url, limits: FORM });
  const cost = `${plural(usage.modelCalls, "call")} and ${((performance.now() - started) / 1000).toFixed(1)} s`;
  const sent = site.bookings.join("; ");
  const isRight = sent === "Ana Lima, Lima (12 seats)";
  if (isRight && !error) return { ok: true, text: `filled in and sent a form, in ${cost}` };
  const received = isRight ? "the right booking" : sent ? `the wrong booking (${sent})` : "nothing";
  const isOutOfTime = error?.details?.limit === "timeoutMs" && (isRight || !sent);
  if (isOutOfTime) {
    const cause = "It is slow, or its key allows few calls a minute; tasks may need more limits.timeoutMs.";
    return { ok: undefined, text: `ran out of time after ${cost}. The site received ${received}. ${cause}` };
  }
  const ending = error ? ` The run ended as ${error.code}: ${error.message}` : "";
  return { ok: false, text: `did not manage a two-field form in ${cost}. The site received ${received}.${ending}` };
}

async function tryPicture(legwork: Legwork, site: Site): Promise<Finding> {
  const request = { task: "Click the red disc.", url: `${site.url}/picture`, mode: "vision", limits: PICTURE } as const;
  const { error } = await runOn(legwork, request);
  if (site.hits > 0) return { ok: true, text: "clicked the right spot in a picture" };
  const cause = error?.code === "model_failed" ? ` ${error.message}` : "";
  return {
    ok: undefined,
    text: `did not find a spot in a picture, so it is no use on a canvas or in vision mode.${cause}`,
  };
}

/** Has one model alone do real runs, on a server and a data folder of their own. */
export async function tryModel(product: Product, { provider, model, takes }: ModelProbe): Promise<Finding[]> {
  await using site = startSite();
  await using data = await mkdtempDisposable(join(tmpdir(), "legwork-doctor-"));
  const prefix = provider.toUpperCase();
  await using connection = await connect(product, {}, typedHosts([site.url]), {
    ...directTo(site.url),
    DATA_DIR: data.path,
    DATABASE_URL: undefined,
    BUCKET_NAME: undefined,
    EMBEDDINGS: "off",
    MODEL_ORDER: provider,
    [`${prefix}_MODEL`]: model,
    [`${prefix}_MODEL_FAST`]: model,
  });
  const findings: Finding[] = [];
  if (takes.includes("text")) findings.push(await tryForm(connection.legwork, site));
  if (takes.includes("pictures")) findings.push(await tryPicture(connection.legwork, site));
  return findings;
}
