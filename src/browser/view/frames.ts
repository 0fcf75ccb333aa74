import { within } from "../../base/deadline.ts";
import { LegworkError } from "../../base/errors.ts";
import type { Line } from "../../page/protocol.ts";
import type { Frame } from "../tabs/frame.ts";
import type { Tab } from "../tabs/tab.ts";

const MAX_FRAMES = 40;
const CHILD_FRAME_MS = 3000;

/** The main frame's work must succeed. A child, such as a stuck advert, may fail or be late without spoiling the rest. */
export function inFrame<T>(frame: Frame, work: (frame: Frame) => Promise<T>, extraMs = 0): Promise<T | undefined> {
  if (!frame.parent) return work(frame);
  return within(CHILD_FRAME_MS + extraMs, work(frame), () => undefined).catch((error: unknown) => {
    if (error instanceof LegworkError && error.code === "browser_crashed") throw error;
    return undefined;
  });
}

/** The frames that hold a document now, each known to its parent and searched for shadow roots. */
export async function readyFrames(tab: Tab, searchAgain = false): Promise<Frame[]> {
  const frames = tab.frames.all
    .filter((frame) => frame === tab.main || (frame.parent && frame.phase !== "fetching"))
    .slice(0, MAX_FRAMES);
  await Promise.all(
    frames.map((frame) =>
      inFrame(frame, () => Promise.all([frame.linkToParent(), frame.findDeclaredRoots(searchAgain)])),
    ),
  );
  return frames;
}

export async function stateOf(frame: Frame): Promise<"hidden" | "shown" | "floating"> {
  const { parent } = frame;
  if (!parent) return "shown";
  const own = (await inFrame(parent, () => parent.call("frameState", frame.id))) ?? "hidden";
  const above = own === "hidden" ? own : await stateOf(parent);
  return above === "shown" ? own : above;
}

/** A frame's lines with those of its frames in place. One at a time, so that no two give out the same ref. */
export async function withFrames(tab: Tab, lines: Line[], linesOf: (frame: Frame) => Promise<Line[]>): Promise<Line[]> {
  if (!lines.some((line) => line.frameId)) return lines;
  const all: Line[] = [];
  for (const line of lines) {
    const frame = tab.frames.get(line.frameId);
    const inner = frame && frame.phase !== "fetching" ? await inFrame(frame, linesOf) : undefined;
    if (!line.frameId) all.push(line);
    else if (!inner) all.push({ ...line, text: "(a frame that has not loaded)" });
    else {
      const placed = (await withFrames(tab, inner, linesOf)).map((own) => ({
        ...own,
        distance: line.distance + Math.max(0, own.distance),
        above: Boolean(line.above || own.above),
      }));
      for (const own of placed) all.push(own);
    }
  }
  return all;
}
