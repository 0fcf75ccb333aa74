import { CHANNEL, signal } from "./channel.ts";
import { FOLLOWED_TIMER_MS, isBackground, type Job, Jobs, OWED_TIMER_MS } from "./jobs.ts";
import { hardened, wrap } from "./wrap.ts";

const MAX_DRAINED_BYTES = 64_000;
const CACHE_BUSTER = /\d{9,}|0\.\d{6,}/g;

const { apply } = Reflect;
const sourceOf = Function.prototype.toString;
const listen = EventTarget.prototype.addEventListener;
const then = Promise.prototype.then;
const startTimer = setTimeout.bind(window);
const askForFrame = requestAnimationFrame.bind(window);
const replace = String.prototype.replace;

const slice = String.prototype.slice;
const { clone } = Response.prototype;
const { getReader } = ReadableStream.prototype;
const { read, cancel } = ReadableStreamDefaultReader.prototype;

/** Many sites poll and write at one address, so the start of the body counts too. */
function signatureOf(url: string, body?: unknown): string {
  const sent = typeof body === "string" ? apply(replace, apply(slice, body, [0, 200]), [/\d+/g, ""]) : "";
  return `${apply(replace, url, [CACHE_BUSTER, ""])} ${sent}`;
}

/** Chrome shows an answer to the protocol only once it has been read, and many pages never read theirs. */
async function drain(response: Response): Promise<void> {
  const reader = apply(getReader, apply(clone, response, []).body, []);
  for (let size = 0; size <= MAX_DRAINED_BYTES; ) {
    const { done, value } = await apply(read, reader, []);
    if (done) return;
    size += value.length;
  }
  await apply(cancel, reader, []);
}

function followTimers(jobs: Jobs, start: string, clear: string[], ids: Map<unknown, Job>): void {
  wrap(window, start, (call, args) => {
    const callback = args[0];
    if (typeof callback !== "function") return call();
    const delay = start === "requestAnimationFrame" ? 16 : Number(args[1]) || 0;
    const signature = `${delay} ${apply(sourceOf, callback, [])}`;
    let job = jobs.start(signature, undefined, delay);
    args[0] = function (this: unknown, ...given: unknown[]): unknown {
      const due = job;
      if (start === "setInterval") {
        job = jobs.start(signature, due, delay);
        ids.set(id, job);
      } else ids.delete(id);
      jobs.continueFrom(due);
      return apply(callback, this, given);
    };
    const id = call();
    ids.set(id, job);
    if (start === "setInterval" && delay >= FOLLOWED_TIMER_MS && delay <= OWED_TIMER_MS) jobs.ticking.add(id);
    return id;
  });
  for (const name of clear) {
    wrap(window, name, (call, args) => {
      jobs.end(ids.get(args[0]));
      ids.delete(args[0]);
      if (start === "setInterval" || start === "setTimeout") jobs.ticking.delete(args[0]);
      return call();
    });
  }
}

function followRequests(jobs: Jobs, channelNode: Text): void {
  const startRequest = (address: unknown, body: unknown): Job => {
    const url = `${address instanceof Request ? address.url : address}`;
    const job = jobs.start(signatureOf(url, body));
    job.isRequest = true;
    if (isBackground(job)) signal(channelNode, CHANNEL.background, url);
    return job;
  };
  const endWith = (job: Job, call: () => unknown): unknown => {
    const passOn = (value: unknown): unknown => {
      jobs.continueFrom(job);
      return value;
    };
    const rethrow = (error: unknown): never => {
      throw passOn(error);
    };
    return apply(then, call(), [passOn, rethrow]);
  };
  wrap(window, "fetch", (call, args) => {
    const options = Object(args[1]);
    const method = options.method ?? (args[0] instanceof Request ? args[0].method : "GET");
    return endWith(startRequest(args[0], options.body), () => {
      const answer = call();
      if (method !== "GET") apply(then, apply(then, answer, [drain]), [undefined, () => undefined]);
      return answer;
    });
  });
  for (const body of ["json", "text", "blob", "arrayBuffer", "bytes", "formData"]) {
    wrap(Response.prototype, body, (call, _, response) => {
      const url = response instanceof Response ? response.url : "";
      return endWith(jobs.start(`${body} ${signatureOf(url)}`), call);
    });
  }
  wrap(ReadableStreamDefaultReader.prototype, "read", (call) => endWith(jobs.start("read"), call));
  wrap(Scheduler.prototype, "yield", (call) => endWith(jobs.start("yield"), call));
  wrap(Scheduler.prototype, "postTask", (call, args) => {
    const delay = Number(Reflect.get(Object(args[1]), "delay")) || 0;
    return endWith(jobs.start(`task ${delay}`, undefined, delay), call);
  });

  const addresses = hardened(new WeakMap<XMLHttpRequest, unknown>());
  wrap(XMLHttpRequest.prototype, "open", (call, args, request) => {
    if (request instanceof XMLHttpRequest) addresses.set(request, args[1]);
    return call();
  });
  wrap(XMLHttpRequest.prototype, "send", (call, args, request) => {
    if (!(request instanceof XMLHttpRequest)) return call();
    const job = startRequest(addresses.get(request), args[0]);
    jobs.bySource.set(request, job);
    apply(listen, request, ["loadend", () => jobs.end(job), { once: true }]);
    return call();
  });
}

/** A message to a socket or a worker may bring a reply, which is given a moment. */
function followMessages(jobs: Jobs, channelNode: Text, kind: typeof WebSocket | typeof Worker, method: string): void {
  wrap(kind.prototype, method, (call, args, channel) => {
    if (!(channel instanceof kind)) return call();
    const job = jobs.start(signatureOf(method, args[0]));
    if (channel instanceof WebSocket && isBackground(job)) signal(channelNode, CHANNEL.background, channel.url);
    if (channel instanceof Worker && !isBackground(job)) jobs.toWorkers++;
    jobs.bySource.set(channel, job);
    apply(listen, channel, ["message", () => jobs.end(job), { once: true }]);
    startTimer(() => jobs.end(job), FOLLOWED_TIMER_MS);
    return call();
  });
}

function followStorage(jobs: Jobs, owner: object, method: string, endings: string[]): void {
  wrap(owner, method, (call) => {
    const work = call();
    if (!(work instanceof EventTarget)) return work;
    const job = jobs.start(method);
    jobs.bySource.set(work, job);
    for (let at = 0; at < endings.length; at++) apply(listen, work, [endings[at], () => jobs.end(job)]);
    return work;
  });
}

/** Tracks the timers and requests that an action sets off, so that settling waits for those and no others. */
export function followActivity(channelNode: Text): void {
  const jobs = new Jobs(channelNode);
  const timers = hardened(new Map<unknown, Job>());
  followTimers(jobs, "setTimeout", ["clearTimeout"], timers);
  followTimers(jobs, "setInterval", ["clearInterval"], timers);
  followTimers(jobs, "requestAnimationFrame", ["cancelAnimationFrame"], hardened(new Map()));
  followTimers(jobs, "requestIdleCallback", ["cancelIdleCallback"], hardened(new Map()));
  // After input, a headless Chrome has no idle time until it has drawn a frame.
  wrap(window, "requestIdleCallback", (call) => {
    askForFrame(() => undefined);
    return call();
  });
  followRequests(jobs, channelNode);
  followStorage(jobs, IDBFactory.prototype, "open", ["success", "error", "blocked"]);
  followStorage(jobs, IDBDatabase.prototype, "transaction", ["complete", "abort"]);
  followMessages(jobs, channelNode, WebSocket, "send");
  followMessages(jobs, channelNode, Worker, "postMessage");
  wrap(MessagePort.prototype, "postMessage", (call) => {
    jobs.countSelfMessage();
    return call();
  });
}
