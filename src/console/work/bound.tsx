// Controls that each hold one field of a `WorkDraft`.
import type { ComponentProps, ReactNode } from "react";
import { Checkbox, Input, TextArea } from "../ui/controls.tsx";
import { Field } from "../ui/form.tsx";
import type { WorkDraft, WorkProps } from "./work-draft.ts";

type KeyOf<Type> = { [Key in keyof WorkDraft]: Type extends WorkDraft[Key] ? Key : never }[keyof WorkDraft];

interface TextProps extends WorkProps, Pick<ComponentProps<"input">, "placeholder" | "type" | "min" | "max" | "step"> {
  of: KeyOf<string>;
  label: string;
  /** The API's name for it, if that is another. */
  name?: string;
  hint?: ReactNode;
  rows?: number;
}

export function Text({ draft, onChange, of, label, name = of, hint, rows, ...rest }: TextProps): ReactNode {
  const bound = {
    value: draft[of],
    onChange: ({ target }: { target: { value: string } }) => onChange({ [of]: target.value }),
  };
  return (
    <Field label={label} name={name} hint={hint}>
      {rows ? <TextArea rows={rows} placeholder={rest.placeholder} {...bound} /> : <Input {...rest} {...bound} />}
    </Field>
  );
}

export function Tick({ draft, onChange, of, label }: WorkProps & { of: KeyOf<boolean>; label: string }): ReactNode {
  return <Checkbox label={label} checked={draft[of]} onChange={(checked) => onChange({ [of]: checked })} />;
}
