// Fields that the browser itself sets for a person: native lists, file choosers, and what it fills in or is dropped.
import { tidy } from "../names/text.ts";
import { aimAt } from "./aiming.ts";
import { type Meaning, NOTHING } from "./gestures.ts";
import type { Deed } from "./types.ts";

const labelsIn = ({ selectedOptions }: HTMLSelectElement): string[] =>
  [...selectedOptions].map(({ label }) => tidy(label));

export class NativePick {
  readonly #aim: Pick<Deed, "target" | "control">;
  #labels: string[] | undefined;
  #values: string[] = [];

  constructor(readonly select: HTMLSelectElement) {
    this.#aim = aimAt(select, "select");
  }

  /** The choice is read at once, since a page may put its list back to the prompt. */
  took(): void {
    this.#labels = labelsIn(this.select);
    this.#values = this.select.multiple ? [] : [this.select.value];
  }

  readonly read = (): Meaning => {
    const labels = this.#labels;
    if (!labels) return NOTHING;
    const option = labels.length === 1 ? (labels[0] ?? "") : labels;
    const addsChoice = this.select.isConnected && labelsIn(this.select).join() !== labels.join();
    return { deeds: [{ ...this.#aim, action: { type: "select", option }, spellings: this.#values, addsChoice }] };
  };
}

export function uploadTo(element: Element, files: FileList | null | undefined): Deed[] {
  const names = [...(files ?? [])].map(({ name }) => name);
  const { target, control } = aimAt(element, "upload");
  const deed: Deed = {
    control,
    target: target && { ...target, maySubmit: true },
    action: { type: "upload", files: names },
  };
  return names.length > 0 ? [deed] : [];
}
