import { type Endpoint, isBlind } from "./endpoint.ts";
import type { ReplyFormat } from "./providers/provider.ts";
import type { ProviderError } from "./providers/provider-error.ts";
import type { ModelRequest } from "./types.ts";

const PLAINER: Partial<Record<ReplyFormat, ReplyFormat>> = { schema: "json", json: "text" };
/** A refusal with no stated cause is only guessed at, so the workaround is kept just this long. */
const GUESS_MS = 600_000;
const OUTPUT_GROWTH = 4;
const MOST_OUTPUT_TOKENS = 65_536;

/**
 * One request's options: the reply's format, the picture and the reply's token limit. They are
 * relaxed when the endpoint refuses them, and it remembers only what it has then answered to.
 */
export class RequestOptions {
  format: ReplyFormat;
  hasImage: boolean;
  /** Undefined leaves it to the provider. */
  outputTokens: number | undefined;
  /** The picture is left out to see whether it was the cause. */
  #isImageInDoubt = false;
  #formatRefusal: "named" | "unexplained" | undefined;
  #canGrow = true;

  constructor(
    private readonly endpoint: Endpoint,
    private readonly request: Pick<ModelRequest<unknown>, "name" | "image">,
  ) {
    const plainer = endpoint.plainer.get(request.name);
    this.format = plainer && plainer.until > Date.now() ? plainer.format : endpoint.format;
    this.hasImage = request.image !== undefined && !isBlind(endpoint);
    this.outputTokens = endpoint.outputTokens;
  }

  /** Relaxes an option that may have caused this refusal. False if there is none to relax. */
  relax({ kind, hints: { isAboutFormat } }: ProviderError): boolean {
    if (kind === "no_vision" && this.hasImage) {
      this.endpoint.blindUntil = Number.POSITIVE_INFINITY;
      this.hasImage = false;
      return true;
    }
    if (kind !== "rejected") return false;
    if (this.hasImage && !isAboutFormat) {
      this.hasImage = false;
      this.#isImageInDoubt = true;
      return true;
    }
    const format = PLAINER[this.format];
    if (!format) return false;
    this.format = format;
    this.#formatRefusal = isAboutFormat && this.#formatRefusal !== "unexplained" ? "named" : "unexplained";
    this.hasImage ||= this.#isImageInDoubt;
    this.#isImageInDoubt = false;
    return true;
  }

  /** After a reply was cut at `limit` tokens. False if no more can be asked for. */
  grow(limit: number): boolean {
    if (!this.#canGrow || limit >= MOST_OUTPUT_TOKENS) return false;
    this.outputTokens = Math.min(MOST_OUTPUT_TOKENS, limit * OUTPUT_GROWTH);
    return true;
  }

  /**
   * Undoes `grow`, since the reply's room counts against the context. False if it had not grown.
   */
  undoGrowth(): boolean {
    if (this.outputTokens === undefined) return false;
    this.outputTokens = undefined;
    this.endpoint.outputTokens = undefined;
    this.#canGrow = false;
    return true;
  }

  /** Remembers the options to which the endpoint has answered. */
  accepted(isWhole: boolean): void {
    const { endpoint, format } = this;
    const until = Date.now() + GUESS_MS;
    if (this.#isImageInDoubt) endpoint.blindUntil = until;
    if (this.#formatRefusal === "named") endpoint.format = format;
    if (this.#formatRefusal === "unexplained") endpoint.plainer.set(this.request.name, { format, until });
    if (isWhole) endpoint.outputTokens = this.outputTokens ?? endpoint.outputTokens;
  }
}
