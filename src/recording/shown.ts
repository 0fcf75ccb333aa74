// From a person's gestures to the steps that they meant.
import { isRead } from "../browser/exchanges.ts";
import type { Deed, Gesture, Mark } from "../browser/record/gesture.ts";
import type { PageFacts } from "../browser/types.ts";
import { placesOf } from "../text/phrases.ts";

/** A step or a mark, with all that came of it and of the idle gestures that followed. */
export interface Shown
  extends Pick<Gesture, "from" | "url" | "navigated" | "host" | "copied" | "before" | "after" | "journal"> {
  /** It stays the same as the recording grows. */
  id: string;
  deed?: Deed;
  mark?: Mark;
  /** It showed only once the page had been scrolled. */
  wasScrolledTo?: boolean;
}

export function rowTextsOf({ deed, mark }: Shown): string[] {
  const { row, name, role } = deed?.target ?? {};
  return [...new Set(row?.texts ?? mark?.row ?? [])].filter((text) => role !== "button" || text !== name);
}

type Effects = Pick<Gesture, "url" | "navigated" | "after" | "journal">;

const noEffects = (url: string): Effects => ({
  url,
  navigated: false,
  journal: { exchanges: [], dialogs: [], glimpses: [], files: [] },
});

function followedBy<First extends Effects>(first: First, next: Effects): First {
  const [a, b] = [first.journal, next.journal];
  const journal = {
    exchanges: [...a.exchanges, ...b.exchanges],
    dialogs: [...a.dialogs, ...b.dialogs],
    glimpses: [...a.glimpses, ...b.glimpses],
    files: [...a.files, ...b.files],
  };
  const navigated = first.navigated || next.navigated;
  return { ...first, journal, navigated, url: next.url, after: next.after ?? first.after };
}

type Seen = Gesture & { lookBefore?: PageFacts };

/** What one gesture began on is what the one before it led to. */
function withPages(gestures: Gesture[]): Seen[] {
  let latest: PageFacts | undefined;
  return gestures.map((gesture, at) => {
    const lookBefore = latest;
    const before = gesture.before ?? latest;
    const after = gestures[at + 1]?.before ?? gesture.after;
    latest = gesture.after ?? before;
    return { ...gesture, before, after, lookBefore };
  });
}

/** Puts each gesture together with those that it stands for. */
function grouped(gestures: Seen[]): Seen[] {
  const groups: Seen[] = [];
  for (const gesture of gestures) {
    const from = groups.findIndex(({ id }) => id >= (gesture.since ?? Number.POSITIVE_INFINITY));
    const taken = from < 0 ? [] : groups.splice(from);
    const [first, ...rest] = [...taken.filter(({ mark }) => !mark), gesture];
    const whole = rest.reduce(followedBy, first ?? gesture);
    groups.push(...taken.filter(({ mark }) => mark), { ...whole, deeds: gesture.deeds, mark: gesture.mark });
  }
  return groups;
}

/** A clock's ticking is no effect. */
function showsMore({ before, after }: Gesture): boolean {
  const linesOf = (page: PageFacts | undefined): Set<string> =>
    new Set([
      ...(page?.text.replace(/\d+:\d\d[\d:]*/g, "").split("\n") ?? []),
      ...(page?.fields ?? []).map(({ name }) => name),
    ]);
  return before !== undefined && !linesOf(after).isSubsetOf(linesOf(before));
}

function hasCome({ needs, action }: Deed, gesture: Gesture): boolean {
  const { journal, before, after, navigated, from, url } = gesture;
  const { exchanges, dialogs, files } = journal;
  const hasAsked = exchanges.some(({ isBackground, kind }) => !isBackground && kind !== "beacon");
  // A question that was answered with no, and nothing more, is a change of mind.
  const wasCalledOff = dialogs.length > 0 && dialogs.every(({ accepted }) => !accepted) && !hasAsked;
  if (wasCalledOff && !navigated && before?.text === after?.text) return false;
  const isAway = navigated || url !== from || files.length > 0;
  if (needs !== "effect") return !needs || isAway;
  const isOtherwise = action.type !== "click" && after !== undefined && before?.text !== after.text;
  const hasWritten = exchanges.some((each) => !isRead(each) && !each.isBackground);
  return isAway || dialogs.length > 0 || hasWritten || showsMore(gesture) || isOtherwise;
}

function wasScrolledTo({ hasScrolled, lookBefore }: Seen, texts: string[]): boolean {
  const known =
    lookBefore &&
    [lookBefore.text, ...[...lookBefore.fields, ...lookBefore.controls].map(({ name }) => name)].join("\n");
  return (
    hasScrolled === true && known !== undefined && texts.some((text) => text && placesOf(known, text).length === 0)
  );
}

function stepsIn(gesture: Seen): Shown[] {
  const { id, from, host, before, mark, copied } = gesture;
  if (mark) {
    const texts = mark.kind === "value" ? [mark.text, ...mark.row] : [];
    return [{ id: `${id}`, mark, from, before, ...noEffects(from), wasScrolledTo: wasScrolledTo(gesture, texts) }];
  }
  const deeds = gesture.deeds.filter((deed) => hasCome(deed, gesture));
  return deeds.map((deed, at) => {
    const isLast = at === deeds.length - 1;
    const { url, navigated, after, journal } = isLast ? gesture : noEffects(from);
    const texts = at === 0 && deed.target ? (deed.target.row?.texts ?? [deed.target.name]) : [];
    const place = { id: isLast ? `${id}` : `${id}.${at + 1}`, from, host, before, copied };
    return { ...place, deed, url, navigated, after, journal, wasScrolledTo: wasScrolledTo(gesture, texts) };
  });
}

/** Typing that was taken up again, as after a new line or a click into the text, is the same `fill`. */
function resumed(earlier: Shown | undefined, step: Shown): Shown | undefined {
  const [first, second] = [earlier?.deed, step.deed];
  const isSameField = first?.control !== undefined && first.control === second?.control;
  if (!earlier || !isSameField || first.action.type !== "fill" || second.action.type !== "fill") return undefined;
  const held = first.held && second.action.value.includes(first.held) ? first.held : undefined;
  const deed = { ...second, target: first.target, secret: first.secret ?? second.secret, held };
  return { ...followedBy(earlier, step), deed };
}

/** A key goes to whatever has the focus, which in a replay is the field that was filled last. */
function wayToKey(earlier: Shown | undefined, step: Shown): Shown[] {
  const { action, target, control } = step.deed ?? {};
  const isElsewhere = action?.type === "press" && target?.role === "textbox" && earlier?.deed?.control !== control;
  if (!isElsewhere || earlier?.deed?.target?.name === target.name) return [];
  const deed: Deed = { control, target: { ...target, maySubmit: false }, action: { type: "click" } };
  return [{ id: `${step.id}.0`, deed, from: step.from, before: step.before, ...noEffects(step.from) }];
}

export function shownIn(gestures: Gesture[]): Shown[] {
  const shown: Shown[] = [];
  let copied: string | undefined;
  for (const gesture of grouped(withPages(gestures))) {
    // A text is copied, and pasted some idle gestures later.
    copied = gesture.copied ?? copied;
    const steps = stepsIn({ ...gesture, copied });
    const lastAt = shown.findLastIndex(({ deed }) => deed);
    const last = shown[lastAt];
    // What follows an idle gesture, such as a save as the field is left, comes of the step before.
    if (last && !steps.some(({ deed }) => deed)) shown[lastAt] = followedBy(last, gesture);
    for (const step of steps) {
      const earlier = shown.at(-1);
      const whole = resumed(earlier, step);
      if (whole) shown.splice(-1, 1, whole);
      else shown.push(...wayToKey(earlier, step), step);
    }
  }
  return shown;
}
