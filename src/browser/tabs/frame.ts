import type { CDPSession, Protocol } from "puppeteer";
import { LegworkError } from "../../base/errors.ts";
import type { PageApi } from "../../page/api.ts";
import type { Handle, Reply, Request } from "../../page/protocol.ts";

export const WORLD = "legwork";
const CALL = "function (json) { return legwork.call(json); }";
const DOCUMENT_GONE =
  /context|navigated or closed|Target closed|Session (closed|with given id)|detached|No frame|collected/i;

/** The element or document that a call was about has gone; looking again may find its successor. */
export class GoneError extends Error {}

/** What every call to a page carries. One for each set of tabs. */
export interface PageContext {
  nextRef: number;
  secrets(): string | undefined;
}

export interface FrameHost {
  script: string;
  context: PageContext;
  /** Bounds a call by a deadline and by the life of the tab. */
  guard<T>(work: Promise<T>, session: CDPSession, extraMs?: number): Promise<T>;
}

export type Phase = "idle" | "requested" | "fetching" | "parsing" | "loading";
type Result<Method extends keyof PageApi> = Awaited<ReturnType<PageApi[Method]>>;

type Answer = Protocol.Runtime.CallFunctionOnResponse;

const thrownIn = ({ exceptionDetails: details }: Answer): string | undefined =>
  details && (details.exception?.description ?? details.text);
const lacksScript = (answer: Answer): boolean => /legwork is not defined/.test(thrownIn(answer) ?? "");

/** One frame, and the way into its current document. */
export class Frame {
  url = "about:blank";
  origin = "";
  phase: Phase = "idle";
  phaseAt = 0;
  /** Our isolated world in the current document. */
  world: Pick<Protocol.Runtime.ExecutionContextDescription, "id" | "uniqueId"> | undefined;
  /** The unique id of the page's own world. */
  pageWorld: string | undefined;
  #linkedIn: string | undefined;
  #probedIn: string | undefined;

  constructor(
    readonly id: string,
    public session: CDPSession,
    public parent: Frame | undefined,
    private readonly host: FrameHost,
  ) {}

  /** This frame and those above it, nearest first. */
  get lineage(): Frame[] {
    return [this, ...(this.parent?.lineage ?? [])];
  }

  enter(phase: Phase): void {
    this.phase = phase;
    this.phaseAt = performance.now();
  }

  async call<Method extends keyof PageApi>(
    method: Method,
    ...args: Parameters<PageApi[Method]>
  ): Promise<Result<Method>> {
    const { context } = this.host;
    const request: Request = { method, args, nextRef: context.nextRef, secrets: context.secrets() };
    const waits = method === "settle" ? Number(args[0]) : 0;
    const result = await this.#run(CALL, [{ value: JSON.stringify(request) }], waits);
    const reply: Reply<Result<Method>> = JSON.parse(result.value);
    context.nextRef = Math.max(context.nextRef, reply.nextRef);
    if (reply.gone) throw new GoneError();
    return reply.value;
  }

  /** Runs a script in the page's own world, where the page can tamper with it. */
  async evaluateInPage(expression: string): Promise<Protocol.Runtime.RemoteObject> {
    if (!this.pageWorld) throw new GoneError();
    const call = {
      expression,
      uniqueContextId: this.pageWorld,
      awaitPromise: true,
      silent: true,
    };
    return (await this.#send("Runtime.evaluate", call)).result;
  }

  async objectOf(handle: Handle): Promise<string> {
    const { objectId } = await this.#run("function (handle) { return legwork.elementOf(handle); }", [
      { value: handle },
    ]);
    if (!objectId) throw new GoneError();
    return objectId;
  }

  /** Tells the parent's document which of its elements holds this frame, and this one what it is called there. */
  async linkToParent(): Promise<void> {
    const { parent } = this;
    const documents = (): string => `${parent?.world?.uniqueId} ${this.world?.uniqueId}`;
    if (!parent || (parent.world && this.#linkedIn === documents())) return;
    const { backendNodeId } = await parent.#send("DOM.getFrameOwner", { frameId: this.id });
    const names = await parent.#run("function (owner, id) { return legwork.ownFrame(owner, id); }", [
      await parent.#node(backendNodeId),
      { value: this.id },
    ]);
    await this.call("takeFrameNames", JSON.parse(names.value));
    this.#linkedIn = documents();
  }

  /** Shadow roots that came in the HTML pass no hook, and closed ones show only to the protocol. Once a document. */
  async findDeclaredRoots(again = false): Promise<void> {
    if (!again && this.world && this.#probedIn === this.world.uniqueId) return;
    const { objectId, value } = await this.#run("function () { return legwork.toProbe(); }", []);
    if (value !== "later") this.#probedIn = this.world?.uniqueId;
    if (!objectId) return;
    const { outerHTML } = await this.#send("DOM.getOuterHTML", { objectId, includeShadowDOM: true });
    if (!outerHTML.includes("<template shadowrootmode")) return;
    const queue = [(await this.#send("DOM.describeNode", { objectId, depth: -1, pierce: true })).node];
    const roots: number[] = [];
    for (const node of queue) {
      const authored = node.shadowRoots?.filter((root) => root.shadowRootType !== "user-agent") ?? [];
      roots.push(...authored.map((root) => root.backendNodeId));
      queue.push(...authored, ...(node.children ?? []));
    }
    const nodes = await Promise.all(roots.slice(0, 1000).map((id) => this.#node(id)));
    await this.#run("function (...roots) { roots.forEach(legwork.adoptRoot); }", nodes);
  }

  async #node(backendNodeId: number): Promise<Protocol.Runtime.CallArgument> {
    const { id } = await this.#enterWorld();
    const { objectId } = (await this.#send("DOM.resolveNode", { backendNodeId, executionContextId: id })).object;
    return objectId ? { objectId } : {};
  }

  /** A document that runs no scripts, or has not run one yet, has no world until one is made. */
  async #enterWorld(): Promise<NonNullable<Frame["world"]>> {
    if (this.world) return this.world;
    await this.#send("Page.createIsolatedWorld", { frameId: this.id, worldName: WORLD });
    await this.#install(this.#madeWorld.uniqueId);
    return this.#madeWorld;
  }

  #install(uniqueContextId: string): Promise<unknown> {
    const expression = `if (!Object.hasOwn(globalThis, "legwork")) { ${this.host.script} }`;
    return this.#send("Runtime.evaluate", { expression, uniqueContextId });
  }

  get #madeWorld(): NonNullable<Frame["world"]> {
    if (!this.world) throw new GoneError();
    return this.world;
  }

  async #run(code: string, args: Protocol.Runtime.CallArgument[], extraMs = 0): Promise<Protocol.Runtime.RemoteObject> {
    const { uniqueId } = this.world ?? (await this.#enterWorld());
    const call = {
      functionDeclaration: code,
      uniqueContextId: uniqueId,
      arguments: args,
      awaitPromise: true,
      silent: true,
    };
    let answer = await this.#send("Runtime.callFunctionOn", call, extraMs);
    // A document that came just as the debugger left a user's tab has our world, but not our script.
    if (lacksScript(answer)) {
      await this.#install(uniqueId);
      answer = await this.#send("Runtime.callFunctionOn", call, extraMs);
    }
    const thrown = thrownIn(answer);
    if (thrown === undefined) return answer.result;
    throw lacksScript(answer) ? new GoneError() : new Error(`The page script failed: ${thrown}`);
  }

  readonly #send = async <Method extends Parameters<CDPSession["send"]>[0]>(
    method: Method,
    params: Parameters<typeof this.session.send<Method>>[1],
    extraMs = 0,
  ): ReturnType<typeof this.session.send<Method>> => {
    try {
      return await this.host.guard(this.session.send(method, params), this.session, extraMs);
    } catch (error) {
      const gone = error instanceof Error && !(error instanceof LegworkError) && DOCUMENT_GONE.test(error.message);
      throw gone ? new GoneError() : error;
    }
  };
}

/** For work that has nothing left to do once its subject has gone. */
export async function unlessGone<T>(work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof GoneError) return undefined;
    throw error;
  }
}
