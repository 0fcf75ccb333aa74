import { LOST_MARKUP } from "../../browser/view/chat.ts";

export interface ToolCall {
  tool: string;
  body: string;
}

/** One `[[AGENT_START]]` block. One with a `fault` is not run; if `open`, more may still come. */
export type AgentBlock = { raw: string } & ({ id: string; calls: ToolCall[] } | { fault: string; open?: boolean });

// Markdown may eat an underscore, or set a marker in bold or as code.
const DECOR = `[*\`${LOST_MARKUP}]{0,8}`;
const JOINT = `(?:\\\\?[_ *${LOST_MARKUP}])?`;
const marker = (words: string): string => `(?<decor>${DECOR})\\[\\[ ?${words} ?\\]\\](?:\\k<decor>)?`;
const AGENT_MARKER = new RegExp(marker(`AGENT${JOINT}(?<edge>START|END)`), "g");
const TOOL_MARKER = new RegExp(marker(`TOOL${JOINT}(?<edge>START|END)(?: ?: ?(?<tool>\\w*))?`), "g");
const MSGID = new RegExp(`MSGID${DECOR} ?:${DECOR}[ \\t]*${DECOR}([\\w.-]+)`);
const MARKER_WORDS = /(AGENT|TOOL)[^\p{L}\p{N}\n]{0,3}(START|END)/gu;

/** Breaks the markers in text from a tool, a page or a user, so that an echo runs nothing. */
export const defuse = (text: string): string => text.replace(MARKER_WORDS, "$1·$2");

export const withoutMarkers = (text: string): string => text.replace(AGENT_MARKER, "").replace(MSGID, "").trim();

const hasToolMarker = (text: string): boolean => text.search(TOOL_MARKER) >= 0;

function readBlock(raw: string): AgentBlock {
  const markers = [...raw.matchAll(TOOL_MARKER)];
  const calls: ToolCall[] = [];
  for (let at = 0; at < markers.length; at += 2) {
    const [start, end] = [markers[at], markers[at + 1]];
    const tool = start?.groups?.tool?.toUpperCase() ?? "";
    if (start?.groups?.edge !== "START") return { raw, fault: "A tool's end marker has no start marker before it." };
    if (end?.groups?.edge !== "END" || (end.groups.tool?.toUpperCase() ?? tool) !== tool)
      return { raw, fault: `The ${tool} call has no end marker of the same name.` };
    calls.push({ tool, body: raw.slice(start.index + start[0].length, end.index) });
  }
  const id = MSGID.exec(raw.slice(0, markers[0]?.index))?.[1];
  return id === undefined && calls.length > 0
    ? { raw, fault: "The block has no MSGID line." }
    : { raw, id: id ?? "", calls };
}

/** The blocks of a reply, in order. */
export function parseBlocks(reply: string): AgentBlock[] {
  const text = reply.replace(/[\u200b\ufeff]/g, "").replace(/\r\n/g, "\n");
  const blocks: AgentBlock[] = [];
  let from = 0;
  let isOpen = false;
  const take = (to: number, isClosed: boolean): void => {
    const raw = text.slice(from, to);
    if (isOpen && isClosed) blocks.push(readBlock(raw));
    else if (isOpen) blocks.push({ raw, fault: "The block has no end marker.", open: to === text.length });
    else if (hasToolMarker(raw)) blocks.push({ raw, fault: "A tool call stands outside any block." });
  };
  for (const found of text.matchAll(AGENT_MARKER)) {
    const isStart = found.groups?.edge === "START";
    take(found.index, !isStart);
    [from, isOpen] = [found.index + found[0].length, isStart];
  }
  take(text.length, false);
  return blocks;
}
