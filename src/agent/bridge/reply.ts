import type { ChatLine, ChatView } from "../../browser/view/chat.ts";
import { type AgentBlock, parseBlocks } from "./protocol.ts";

/** A message that was sent, between two marks that occur nowhere else. */
export interface SentMessage {
  text: string;
  opening: string;
  closing: string;
  /** The page just before. */
  before: ChatView;
}

export interface ChatReply {
  text: string;
  blocks: AgentBlock[];
}

/** What chats show beside a message: who and when, how far it has got, and its buttons. */
const CHAT_LABELS =
  /^(?:[\s\p{P}\p{S}]|\d{1,2}:\d\d(?::\d\d)?(?:\s?[ap]m)?|just now|today|you|me|user|assistant|bot|ai|said|is|sent|sending|delivered|typing|thinking|generating|loading|copy|edit|retry|regenerate|正在输入|思考中)*$/iu;

const SPEAKER = /^(?:assistant|bot|ai): /i;

const letters = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, "");
const textsOf = (lines: ChatLine[]): string[] => lines.map(({ text }) => text.trim());
const blocksIn = (lines: ChatLine[]): AgentBlock[] => parseBlocks(lines.map(({ source }) => source).join("\n"));

function proseOf(lines: ChatLine[]): string {
  const isSaid = ({ text }: ChatLine): boolean => !CHAT_LABELS.test(text);
  const said = lines.slice(Math.max(0, lines.findIndex(isSaid)), lines.findLastIndex(isSaid) + 1);
  return said
    .map(({ text }) => text)
    .join("\n")
    .trim()
    .replace(SPEAKER, "");
}

/** `items` minus `earlier`, counting duplicates: [a, a, b] minus [a] is [a, b]. */
function subtract<Item>(items: Item[], earlier: Item[], keyOf: (item: Item) => string): Item[] {
  const known = Map.groupBy(earlier, keyOf);
  return items.filter((item) => known.get(keyOf(item))?.pop() === undefined);
}

/** The last line of the sent message on the page, or -1. A chat may cut a long message short. */
function endOfOwn({ lines, inputAt }: ChatView, { text, opening, closing }: SentMessage): number {
  // A list of conversations, before the messages or after the input, may show it too.
  const find = (mark: string): number => {
    const found = lines.flatMap((line, index) => (line.text.includes(mark) ? [index] : []));
    return found.findLast((index) => index < inputAt) ?? found[0] ?? -1;
  };
  const [openedAt, closedAt] = [find(opening), find(closing)];
  if (closedAt >= openedAt) return closedAt;
  const own = letters(text);
  let end = openedAt;
  for (let shown = ""; end + 1 < lines.length; end++) {
    shown += letters(lines[end + 1]?.text ?? "");
    if (!own.startsWith(letters(opening) + shown)) break;
  }
  return end;
}

/**
 * The reply among the lines after the sent message. Those lines are grouped by how far up the DOM
 * they part from it; the reply is the group with blocks, or else the longest.
 */
function replyAfter({ lines, inputAt }: ChatView, end: number, { before }: SentMessage, origin: ChatView): ChatReply {
  const own = lines[end]?.path ?? [];
  const following = lines.slice(end + 1, inputAt > end ? inputAt : undefined);
  const levels = Map.groupBy(following, ({ path }) => own.findIndex((element, depth) => path[depth] !== element));
  const fresh = new Set(subtract(lines, before.lines, ({ text }) => text));
  const standing = new Set(textsOf(origin.lines));
  const replies = [...levels.values()].map((level) => {
    const isStatic = level.every((line) => standing.has(line.text.trim()) && !fresh.has(line));
    const blocks = blocksIn(level);
    return { text: isStatic && blocks.length === 0 ? "" : proseOf(level), blocks };
  });
  const longest = replies.toSorted((a, b) => a.text.length - b.text.length).at(-1);
  return replies.find(({ blocks }) => blocks.length > 0) ?? longest ?? { text: "", blocks: [] };
}

/** Where the chat does not show the message, or no longer does, the reply is whatever is new. */
function replyAmong({ lines }: ChatView, { before }: SentMessage): ChatReply {
  // A broken block runs on into whatever follows it, so only its start tells it from others.
  const keyOf = (block: AgentBlock): string => letters(block.raw).slice(0, "fault" in block ? 60 : undefined);
  return {
    text: proseOf(subtract(lines, before.lines, ({ text }) => text.trim())),
    blocks: subtract(blocksIn(lines), blocksIn(before.lines), keyOf),
  };
}

export const showsOwn = (view: ChatView, sent: SentMessage): boolean => endOfOwn(view, sent) >= 0;

/**
 * The answer to a message, as far as it has come. It is found by its place in the text and never by its elements,
 * which a page may draw anew at any time. `origin` is the page before the first message.
 */
export function replyTo(sent: SentMessage, view: ChatView, origin: ChatView): ChatReply {
  const end = endOfOwn(view, sent);
  return end >= 0 ? replyAfter(view, end, sent, origin) : replyAmong(view, sent);
}
