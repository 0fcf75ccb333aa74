import { writeXlsx } from "hucre/xlsx";
import { servePages } from "../../test/support/browser.ts";
import { COSTLY_PAGES, doublingSchema, stalledReader, times, wideSchema } from "../../test/support/costly.ts";
import { type apiAt, until } from "../../test/support/server.ts";

type Api = ReturnType<typeof apiAt>;
type Answer = Awaited<ReturnType<Api["call"]>>;

const MB = 1024 * 1024;
const idle = [{ type: "wait", ms: 0 }];

function expectThat(holds: unknown, what: unknown): void {
  if (!holds) throw new Error(`Unexpected: ${JSON.stringify(what)?.slice(0, 400)}`);
}

const tally = (labels: unknown[]): string =>
  [...Map.groupBy(labels, String)].map(([label, all]) => `${all.length} × ${label}`).join(", ");

async function refusals(api: Api, path: string, bodies: unknown[]): Promise<string> {
  const took: number[] = [];
  for (const body of bodies.map((each) => JSON.stringify(each))) {
    const began = performance.now();
    const answer = await api.call("POST", path, { body });
    took.push(Math.round(performance.now() - began));
    expectThat(answer.status === 400, answer.body);
  }
  return `400 in ${took.join(", ")} ms`;
}

const startSite = () =>
  servePages({
    ...COSTLY_PAGES,
    "/short": `<p>${"a".repeat(200_000)}!</p>`,
    "/hang": () => new Promise<Response>(() => {}),
  });

async function readLongPage(api: Api, reads: number) {
  using site = startSite();
  const actions = [site.goto("/long"), ...times(reads, () => ({ type: "read" }))];
  return await api.run({ actions, limits: { steps: 1000 }, screenshots: "off" });
}

async function upload(api: Api, megabytes: number, count: number): Promise<Answer[]> {
  const content = new Blob([new Uint8Array(megabytes * MB)]);
  const form = new FormData();
  form.set("file", content, "scan.pdf");
  return Promise.all(
    times(count, (index) => api.call("POST", "/files?name=scan.pdf", { body: index % 2 ? form : content })),
  );
}

async function deleteUploads(api: Api): Promise<void> {
  for (const { id } of (await api.get("/files")).data) {
    const answer = await api.call("DELETE", `/files/${id}`);
    expectThat(answer.status === 200, answer.body);
  }
}

/** What the first tenant does. Each says how the server answered, and throws if that was not as documented. */
export const CASES: Record<string, (api: Api) => Promise<string>> = {
  async "schema of 40 doubling $defs"(api) {
    const work = { actions: idle, schema: doublingSchema(40) };
    return `run: ${await refusals(api, "/runs", [work])}; job: ${await refusals(api, "/jobs", [{ ...work, items: [{}] }])}`;
  },
  async "the same by $anchor, as a job"(api) {
    const job = await api.post("/jobs?wait=true", {
      actions: idle,
      schema: doublingSchema(40, { anchors: true }),
      items: [{}, {}],
    });
    expectThat(job.counts.failed === 2, job);
    return tally((await api.get(`/jobs/${job.id}/results`)).data.map((item: Answer["body"]) => item.error.code));
  },
  async "schema of 300 $refs to 300 fields"(api) {
    const run = await api.run({ actions: idle, schema: wideSchema(300) });
    expectThat(run.status === "succeeded", run.error);
    return run.status;
  },
  async "schema pattern that backtracks"(api) {
    using site = startSite();
    const run = await api.run({ actions: [site.goto("/short"), { type: "read" }], schema: { pattern: "a*a*a*a*b" } });
    expectThat(run.status === "failed", run.status);
    return run.error.code;
  },
  "9 MB of wrong items": (api) =>
    refusals(api, "/jobs", [
      { actions: idle, items: times(100_000, () => Object.fromEntries(times(9, (at) => [`k${at}`, null]))) },
      { actions: idle, items: times(4_500_000, () => 1) },
      { actions: idle, items: [...times(4400, () => ({ list: times(1000, () => 1) })), null] },
      { actions: idle, items: [Object.fromEntries(times(600_000, (at) => [`k${at}`, null]))] },
    ]),
  "9 MB of wrong actions": (api) =>
    refusals(api, "/runs", [
      { actions: times(560_000, () => ({ type: "nope" })) },
      { actions: times(310_000, () => ({ type: "click", target: {} })) },
    ]),
  async "three jobs of 100,000 items at once"(api) {
    const items = times(100_000, (index) => ({
      name: `Person ${index}`,
      email: `p${index}@example.com`,
      city: "Lisbon",
      note: "None so far",
    }));
    const body = JSON.stringify({ actions: idle, items, perMinute: 1 });
    const jobs = await Promise.all(times(3, () => api.post("/jobs", body)));
    for (const { id } of jobs) await api.post(`/jobs/${id}/stop`);
    return tally(await Promise.all(jobs.map(async ({ id }) => (await api.call("DELETE", `/jobs/${id}`)).status)));
  },
  async "four runs wait for a held profile"(api) {
    const session = await api.post("/sessions", { profile: "office" });
    const runs = await Promise.all(
      times(4, () => api.post("/runs", { actions: idle, session: { profile: "office" } })),
    );
    await Bun.sleep(5000);
    await api.call("DELETE", `/sessions/${session.id}`);
    const ended = await Promise.all(runs.map(({ id }) => api.get(`/runs/${id}?wait=true`)));
    expectThat(
      ended.every((run) => run.status === "succeeded"),
      ended,
    );
    return tally(ended.map((run) => run.status));
  },
  async "twelve runs that never end"(api) {
    const runs = await Promise.all(times(12, () => api.post("/runs", { actions: [{ type: "wait", ms: 600_000 }] })));
    await Bun.sleep(6000);
    const statuses = (await api.get("/runs?limit=12")).data.map((run: Answer["body"]) => run.status);
    for (const { id } of runs.toReversed()) await api.post(`/runs/${id}/stop`);
    return tally(statuses);
  },
  async "200 reads of 1.9 million characters"(api) {
    const run = await readLongPage(api, 200);
    expectThat(run.error?.code === "limit_exceeded", run.error);
    await readLongPage(api, 10);
    await readLongPage(api, 10);
    const list = await (await api.fetch("GET", "/runs")).bytes();
    return `${run.error.code}; after two runs of 10 reads, GET /runs is ${Math.round(list.length / MB)} MB`;
  },
  async "80 stalled readers of a 30 MB run"(api) {
    const { id } = await readLongPage(api, 8);
    using stack = new DisposableStack();
    const readers = times(80, () => stack.use(stalledReader(api.origin, `/runs/${id}/events`, api.key)));
    times(20, () => stack.use(stalledReader(api.origin, `/runs/${id}`, api.key)));
    await Bun.sleep(12_000);
    const whole = await readers[0]?.finish();
    expectThat(whole?.includes("event: run.finished"), whole?.length);
    return `one that read on got all ${Math.round((whole?.length ?? 0) / 1e6)} MB`;
  },
  async "ten 99 MB uploads at once"(api) {
    const answers = await upload(api, 99, 10);
    expectThat(
      answers.every(({ status }) => status === 201),
      answers.map(({ body }) => body),
    );
    await deleteUploads(api);
    return tally(answers.map(({ status }) => status));
  },
  async "three pages that eat memory"(api) {
    using site = startSite();
    const runs = await Promise.all(
      times(3, () => api.run({ actions: [site.goto("/hungry"), { type: "wait", ms: 60_000 }] })),
    );
    expectThat(
      runs.every((run) => run.error?.reason === "out_of_memory"),
      runs.map((run) => run.error),
    );
    return tally(runs.map((run) => run.error.reason));
  },
  async "200 webhooks to a receiver that hangs"(api) {
    using site = startSite();
    const sessionId = (await api.post("/sessions")).id;
    for (let sent = 0; sent < 200; sent++)
      await api.run({ sessionId, actions: idle, screenshots: "off", webhook: `${site.url}/hang` });
    await api.call("DELETE", `/sessions/${sessionId}`);
    await Bun.sleep(5000);
    const metrics = await (await api.fetch("GET", `${api.origin}/metrics`)).text();
    return `backlog of ${metrics.match(/^legwork_webhook_backlog (\d+)/m)?.[1]}`;
  },
  async "a job whose items all have different keys"(api) {
    const job = await api.post("/jobs", {
      actions: idle,
      items: times(90_000, (index) => ({ [`k${index}`]: 1 })),
      perMinute: 1,
    });
    await api.post(`/jobs/${job.id}/stop`);
    const csv = await (await api.fetch("GET", `/jobs/${job.id}/results?format=csv`)).text();
    expectThat(csv.includes("k89999"), csv.slice(-200));
    const workbook = await (await api.fetch("GET", `/jobs/${job.id}/results?format=xlsx`)).bytes();
    return `CSV of ${Math.round(csv.length / MB)} MB, workbook of ${Math.round(workbook.length / MB)} MB`;
  },
  async "9 MB of short CSV lines"(api) {
    const form = new FormData();
    form.set("items", new Blob([`name,city\n${"a\n".repeat(4_500_000)}`]), "people.csv");
    const { error } = await api.post("/jobs/preview", form);
    expectThat(error?.message.includes("at most"), error);
    return error.code;
  },
  async "three workbooks of 50,000 rows at once"(api) {
    const rows = times(50_000, (index) => [`Person ${index}`, `p${index}@example.com`, "Lisbon", index]);
    const workbook = await writeXlsx({ sheets: [{ name: "People", rows: [["name", "email", "city", "n"], ...rows] }] });
    const form = new FormData();
    form.set("items", new Blob([workbook]), "people.xlsx");
    const previews = await Promise.all(times(3, () => api.post("/jobs/preview", form)));
    expectThat(
      previews.every(({ total }) => total === rows.length),
      previews,
    );
    return tally(previews.map(({ total }) => `${total} items`));
  },
  async "60 MB messages on a relayed tab's socket"(api) {
    const headers = { origin: `chrome-extension://${"a".repeat(32)}` };
    const { code } = await api.post("/pairings");
    const { credential } = await api.post("/extension/pair", { code, name: "Desk" }, { as: null, headers });
    const { id, token } = await api.post("/extension/sessions", { source: "relayed" }, { as: credential, headers });
    const { relayUrl } = await api.get(`/sessions/${id}`, { as: token });
    const codes: number[] = [];
    for (const message of [`[${"1,".repeat(30 * MB)}1]`, JSON.stringify("a".repeat(60 * MB))]) {
      const socket = new WebSocket(api.origin.replace("http", "ws") + relayUrl, { headers });
      socket.onopen = () => socket.send(message);
      codes.push((await new Promise<CloseEvent>((resolve) => socket.addEventListener("close", resolve))).code);
    }
    expectThat(codes.join() === "1009,1008", codes);
    return `closed with ${codes.join(" and ")}`;
  },
  async "uploads that fill the disk"(api) {
    let last: Answer | undefined;
    for (const megabytes of [99, 10, 1]) {
      do [last] = await upload(api, megabytes, 1);
      while (last?.status === 201);
    }
    const { status, disk } = await api.get("/health");
    expectThat(status === "degraded", status);
    await Bun.sleep(3000);
    await deleteUploads(api);
    await until(async () => (await api.get("/health")).status === "ok", 5000);
    return `${last?.status}; health ${status}, disk ${disk}; ok once deleted`;
  },
  async "long and many secrets"(api) {
    using site = startSite();
    const secretOf = (length: number) => ({
      key: { value: crypto.getRandomValues(new Uint8Array(length / 2)).toHex(), domains: ["127.0.0.1"] },
    });
    const actions = [site.goto("/long"), { type: "read" }];
    const runs = [await api.run({ actions, secrets: secretOf(10_000) })];
    const sessionId = (await api.post("/sessions")).id;
    for (let made = 0; made < 8; made++) runs.push(await api.run({ actions, sessionId, secrets: secretOf(1000) }));
    await api.call("DELETE", `/sessions/${sessionId}`);
    expectThat(
      runs.every((run) => run.status === "succeeded"),
      runs.map((run) => run.error),
    );
    return tally(runs.map((run) => run.status));
  },
};
