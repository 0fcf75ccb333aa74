import type { Snapshot } from "../../contract/actions.ts";
import { estimateTokens } from "../../contract/tokens.ts";
import type { Activity, RecordLine } from "../../page/protocol.ts";
import { fit } from "../../page/view/budget.ts";
import type { Frame } from "../tabs/frame.ts";
import type { Tab } from "../tabs/tab.ts";
import type { Tabs } from "../tabs/tabs.ts";
import type { PageFacts, Picture } from "../types.ts";
import { inFrame, readyFrames, stateOf } from "./frames.ts";
import { pageText, snapshotLines } from "./page-text.ts";

export const DEFAULT_TOKENS = 2000;

const shortUrl = (url: string): string =>
  url.replace(/^https?:\/\/|[?#].*/g, "").replace(/^(.{20,70})\/.{20,}/, "$1/…");

/** What a person would see round the page: its tabs, a spinner, a file. */
function notices(tabs: Tabs, tab: Tab, loading: boolean): string[] {
  const tabList = tabs.list.map((one, index) => `${index} ${shortUrl(one.main.url)}${one === tab ? " (active)" : ""}`);
  return [
    tabList.length > 1 && `(tabs: ${tabList.join("; ")})`,
    loading && "(still loading)",
    (tab.status ?? 0) >= 400 && `(HTTP ${tab.status})`,
    tabs.pdf &&
      `(the PDF ${JSON.stringify(tabs.pdf.file.name)} is open and saved: \`read\` gives its text. Behind it:)`,
    tab.embeddedPdf && "(the page shows a PDF in a frame: `download` with no target saves it)",
  ].filter((notice) => typeof notice === "string");
}

/** A null budget leaves nothing out. */
export async function takeSnapshot(
  tabs: Tabs,
  tab: Tab,
  tokens: number | null,
  loading: boolean,
): Promise<Snapshot & { walledOff: boolean }> {
  const head = notices(tabs, tab, loading);
  const room = tokens === null ? null : Math.max(50, tokens - estimateTokens(head.join("\n")));
  const { title, lines, walledOff } = await snapshotLines(tab, room);
  const body = room === null ? lines.map((line) => line.text).join("\n") : fit(lines, room);
  return { walledOff, url: tab.main.url, title, text: [...head, body || "(the page is empty)"].join("\n") };
}

export async function inspect(tabs: Tabs, tab: Tab, withLists = false): Promise<PageFacts> {
  const frames = await readyFrames(tab);
  const [text, pdf, ...parts] = await Promise.all([
    pageText(tab, "plain"),
    tabs.pdf?.text().catch(() => ""),
    ...frames.map((frame) =>
      inFrame(frame, async () => ((await stateOf(frame)) === "hidden" ? undefined : frame.call("inspect"))),
    ),
  ]);
  const lists = withLists && (await Promise.all(frames.map((frame) => inFrame(frame, () => frame.call("lists")))));
  const seen = parts.filter((part) => part !== undefined);
  return {
    url: tab.main.url,
    title: seen[0]?.title ?? "",
    text: pdf ? `${pdf}\n${text}` : text,
    fields: seen.flatMap((part) => part.fields),
    controls: seen.flatMap((part) => part.controls),
    invalid: seen.flatMap((part) => part.invalid),
    complaints: seen.flatMap((part) => part.complaints),
    notices: seen.flatMap((part) => part.notices),
    items: seen.flatMap((part) => part.items),
    ...(lists && { lists: lists.flatMap((each) => each ?? []) }),
    asksPassword: seen.some((part) => part.asksPassword),
    needsVision: seen.some((part) => part.needsVision),
    ...(tab.status !== undefined && { status: tab.status }),
  };
}

/** Each frame numbers its own records, so they are set apart. */
export async function recordLines(tab: Tab, sought: string[]): Promise<RecordLine[]> {
  const frames = await readyFrames(tab);
  const linesOf = async (frame: Frame): Promise<RecordLine[]> =>
    (await stateOf(frame)) === "hidden" ? [] : frame.call("recordLines", sought);
  const parts = await Promise.all(frames.map((frame) => inFrame(frame, linesOf)));
  return parts.flatMap((lines = [], index) =>
    lines.map(({ text, records }) => ({ text, records: records.map((number) => number * frames.length + index) })),
  );
}

export async function activityOf(tab: Tab): Promise<Activity> {
  const frames = tab.frames.all.filter((frame) => frame.world && frame.phase !== "fetching");
  const parts = await Promise.all(frames.map((frame) => inFrame(frame, () => frame.call("activity"))));
  const sum = (key: keyof Activity): number => parts.reduce((total, part) => total + (part?.[key] ?? 0), 0);
  return { owed: sum("owed"), polling: sum("polling"), ticking: sum("ticking"), toWorkers: sum("toWorkers") };
}

/** On a dense screen or a zoomed page, a picture has more pixels than the page. */
async function inCssPixels(tab: Tab, bytes: Picture["bytes"], format: "jpeg" | "png"): Promise<Picture["bytes"]> {
  await tab.measure();
  const { width, height } = tab.viewport;
  if ((await new Bun.Image(bytes).metadata()).width === width) return bytes;
  return new Uint8Array(await new Bun.Image(bytes).resize(width, height)[format]().bytes());
}

export async function takePicture(tabs: Tabs, tab: Tab, format: "jpeg" | "png"): Promise<Picture> {
  const frames = tabs.pageContext.secrets() ? await readyFrames(tab) : [];
  const mask = (on: boolean): Promise<unknown> =>
    Promise.all(frames.map((frame) => inFrame(frame, () => frame.call("maskSecrets", on))));
  await mask(true);
  try {
    const { data } = await tab.send("Page.captureScreenshot", {
      format,
      optimizeForSpeed: true,
      ...(format === "jpeg" && { quality: 75 }),
    });
    const taken = Uint8Array.fromBase64(data);
    const bytes = tab.isSizedByOthers ? await inCssPixels(tab, taken, format) : taken;
    return { bytes, type: `image/${format}`, ...tab.viewport };
  } finally {
    await mask(false);
  }
}
