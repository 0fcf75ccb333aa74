import type { ReactNode } from "react";
import { useApi } from "../api.ts";
import { ActionButton } from "./controls.tsx";

interface DeleteButtonProps {
  verb?: string;
  what: string;
  path: string;
  onDeleted(): unknown;
}

export function DeleteButton({ verb = "Delete", what, path, onDeleted }: DeleteButtonProps): ReactNode {
  const { legwork } = useApi();
  const remove = (): Promise<unknown> => legwork.request("DELETE", path).then(onDeleted);
  return (
    <ActionButton
      look="ghost"
      icon="trash"
      title={`${verb} ${what}`}
      ask={`${verb} ${what}? This cannot be undone.`}
      action={remove}
    />
  );
}
