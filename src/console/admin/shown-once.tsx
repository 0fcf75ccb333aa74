import type { ReactNode } from "react";
import type { NewKey } from "../../contract/tenants.ts";
import { ActionButton, Button } from "../ui/controls.tsx";
import { Code } from "../ui/layout.tsx";

export function ShownOnce({ made, onClose }: { made: NewKey; onClose(): void }): ReactNode {
  return (
    <div className="grid gap-2">
      <p className="wrap-anywhere font-medium">Copy the key of {made.name} now. It is not shown again.</p>
      <Code value={made.key} />
      <div className="flex gap-2">
        {navigator.clipboard && (
          <ActionButton action={() => navigator.clipboard.writeText(made.key)}>Copy</ActionButton>
        )}
        <Button onClick={onClose}>Done</Button>
      </div>
    </div>
  );
}
