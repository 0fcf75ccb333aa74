import type { Target } from "../../contract/actions.ts";
import type { Shortcut } from "../../page/act/approach.ts";
import type { Purpose } from "../../page/protocol.ts";
import type { Frame } from "../tabs/frame.ts";
import type { Tab } from "../tabs/tab.ts";
import { inFrame, readyFrames, stateOf } from "../view/frames.ts";
import type { Located } from "./step.ts";

async function bestIn(
  tab: Tab,
  frames: Frame[],
  target: Target,
  purpose: Purpose,
  shortcut?: Shortcut,
): Promise<Located[]> {
  async function matchesIn(frame: Frame): Promise<(Located & { rank: number })[]> {
    const { rank, handles, isProse, ...progress } = await frame.call("approach", target, purpose, shortcut);
    if (handles.length === 0 || (await stateOf(frame)) === "hidden") return [];
    const shared = { tab, frame, world: frame.world, name: target.name, isProse, rank, progress };
    return handles.map((handle) => ({ ...shared, handle }));
  }
  const answers = await Promise.all(frames.map((frame) => inFrame(frame, matchesIn)));
  const all = answers.flatMap((answer) => answer ?? []);
  const best = all.reduce((least, { rank }) => Math.min(least, rank), Number.POSITIVE_INFINITY);
  return all.filter(({ rank }) => rank === best);
}

/** Those whose frame, or a frame above it, stands near a text of the page round it. */
async function inFramesNear(matches: Located[], text: string): Promise<Located[]> {
  const holders = new Set(matches.flatMap(({ frame }) => frame.lineage));
  const near = new Set<string>();
  for (const [parent, children] of Map.groupBy(holders, (frame) => frame.parent)) {
    const ids = children.map(({ id }) => id);
    for (const id of (parent && (await inFrame(parent, () => parent.call("framesNear", ids, text)))) ?? [])
      near.add(id);
  }
  return matches.filter(({ frame }) => frame.lineage.some(({ id }) => near.has(id)));
}

/** The best matches in all frames that are on show. A `thorough` search also wakes what has not loaded. */
export async function search(
  tab: Tab,
  target: Target,
  purpose: Purpose,
  { thorough = false, shortcut }: { thorough?: boolean; shortcut?: Shortcut | undefined } = {},
): Promise<Located[]> {
  const frames = await readyFrames(tab, thorough);
  // With several frames, no page knows that its match is the only one.
  let matches = await bestIn(tab, frames, target, purpose, frames.length === 1 ? shortcut : undefined);
  const { near, ...anywhere } = target;
  if (matches.length === 0 && near && frames.length > 1) {
    const children = frames.filter((frame) => frame.parent);
    matches = await inFramesNear(await bestIn(tab, children, anywhere, purpose), near);
  }
  if (matches.length === 0 && thorough) await tab.main.call("wakeFrames");
  return target.nth === undefined || target.ref ? matches : matches.slice(target.nth, target.nth + 1);
}
