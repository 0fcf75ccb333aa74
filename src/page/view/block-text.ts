import { estimateTokens } from "../../contract/tokens.ts";
import { isChoice, isField } from "../dom/roles.ts";
import { clip } from "../dom/secrets.ts";
import { noteSighting } from "../find/sightings.ts";
import { type Naming, namingOf } from "../names/names.ts";
import { contextOf } from "../names/nearby.ts";
import { tidy } from "../names/text.ts";
import { controlText } from "./control-text.ts";
import { type Block, type Control, tidyLine } from "./walk.ts";

const MAX_NAMESAKES = 50;
/** Stands for a control while the text round it is tidied, so that the spaces in its value survive. */
const SLOT = "\ufffc";

const controlsOf = (block: Block): Control[] => block.parts.filter((part) => typeof part !== "string");
const takesInput = ({ role }: Control): boolean => isField(role) || isChoice(role);

/** One line may take half the budget. */
function bounded(text: string, tokens: number | null): string {
  if (tokens === null || text.length < tokens / 6) return text;
  const head = clip(text, 4 * tokens);
  return clip(head, Math.floor((head.length * tokens) / 2 / estimateTokens(head)));
}

/** Turns blocks into lines. A control that shares its name, and has no row to tell it apart, says what it is near. */
export function blockWriter(blocks: Block[], tokens: number | null): (block: Block) => string {
  const needingContext = blocks.flatMap((block) => {
    const alone = block.parts.every((part) =>
      typeof part === "string" ? !part.trim() : !part.element.textContent?.trim(),
    );
    return block.kind === "row" ? [] : controlsOf(block).filter((control) => alone || takesInput(control));
  });
  const namings = new Map(
    needingContext.map((control): [Control, Naming] => [control, namingOf(control.element, control.role)]),
  );
  const namesakes = Map.groupBy(needingContext, (control) => control.role + namings.get(control)?.name);

  /** A caption on the line above a field is that field's name already. */
  const isCaption = ({ kind, parts: [text, ...rest] }: Block, index: number): boolean => {
    const next = blocks[index + 1]?.parts[0];
    const naming = typeof next === "object" && isField(next.role) ? namings.get(next) : undefined;
    return kind === "text" && typeof text === "string" && rest.length === 0 && naming?.name === tidy(text);
  };
  const captions = new Set(blocks.filter(isCaption));

  const write = (control: Control, naming: Naming): string => {
    const twins = namings.has(control) ? (namesakes.get(control.role + naming.name) ?? []) : [];
    const others = twins.slice(0, MAX_NAMESAKES).map(({ element }) => element);
    const near = twins.length > 1 ? contextOf(control.element, naming.name, others) : "";
    const notes = [
      ...(near ? [`near ${JSON.stringify(clip(near, 50))}`] : []),
      ...(control.onHover ? ["on hover"] : []),
    ];
    noteSighting(control.element, control.role, naming.name);
    return controlText(control.element, control.role, { naming, notes, whole: tokens === null });
  };

  return (block) => {
    if (captions.has(block)) return "";
    const controls: string[] = [];
    let text = "";
    for (const part of block.parts) {
      if (typeof part === "string") {
        // A page's text must not pass for a control.
        text += part.replaceAll(SLOT, "").replace(/\[(?=e\d+ )/g, "\\[");
        continue;
      }
      const naming =
        part.role === "row"
          ? { name: "", inferred: true, aliases: () => [] }
          : (namings.get(part) ?? namingOf(part.element, part.role));
      const repeatsName =
        naming.inferred && naming.name && block.kind !== "row" && text.trimEnd().endsWith(naming.name);
      if (repeatsName) text = text.trimEnd().slice(0, -naming.name.length);
      text += /[\ufffc\p{L}\p{N}]$/u.test(text.slice(-2)) ? ` ${SLOT}` : SLOT;
      controls.push(write(part, naming));
    }
    const prose = block.kind === "code" ? text.trimEnd() : tidyLine(text);
    const prefix = block.kind === "item" && prose.startsWith(SLOT) ? "" : block.prefix.trimStart();
    return (
      prose &&
      prefix +
        bounded(
          prose.replaceAll(SLOT, () => controls.shift() ?? ""),
          tokens,
        )
    );
  };
}
