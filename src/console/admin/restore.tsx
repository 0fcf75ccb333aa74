import type { ReactNode } from "react";
import type { SWRResponse } from "swr";
import type { Page } from "../../client/index.ts";
import type { PausedWork } from "../../contract/operations.ts";
import { useApi, useGet } from "../api.ts";
import { ActionButton } from "../ui/controls.tsx";
import { Icon } from "../ui/icon.tsx";
import { Caption, Notice } from "../ui/layout.tsx";
import { type Column, RowLink, Table } from "../ui/table.tsx";
import { useIsOperator, useKeyNames } from "./use-operator.ts";

const REFRESH_MS = 5000;
const WARNING = "What it did after the backup was made will be done again.";

/** Only a restore adds to the list, so it is watched only while it holds something. */
function usePaused(): SWRResponse<Page<PausedWork>, Error> {
  return useGet<Page<PausedWork>>(useIsOperator() ? "/restore" : undefined, (page) =>
    page?.data.length ? REFRESH_MS : 0,
  );
}

/** Leads the operator from any view to what a restore has paused. */
export function RestoreBar(): ReactNode {
  if (!usePaused().data?.data.length) return null;
  return (
    <a href="#/server" className="flex items-center gap-2 border-b bg-panel px-4 py-2.5 text-warn -outline-offset-2">
      <Icon name="pause" />
      <span className="min-w-0 flex-1 truncate">A restore has paused unfinished work.</span>
      <span className="font-medium underline underline-offset-2">Review</span>
    </a>
  );
}

export function PausedByRestore(): ReactNode {
  const { operator } = useApi().legwork;
  const { data, error, mutate } = usePaused();
  const nameOf = useKeyNames();
  if (!data?.data.length) return null;
  const resume = (ids?: string[]): Promise<unknown> => operator.resume({ ids }).then(() => mutate());
  const resumeOne = ({ id, kind }: PausedWork): ReactNode => (
    <ActionButton
      look="ghost"
      icon="play"
      title={`Resume ${id}`}
      ask={`Resume this ${kind}? ${WARNING}`}
      action={() => resume([id])}
    />
  );
  const columns: Column<PausedWork>[] = [
    { title: "Key", kind: "main", cell: ({ keyId }) => <RowLink href={`/keys/${keyId}`}>{nameOf(keyId)}</RowLink> },
    { title: "Kind", cell: (work) => work.kind },
    { title: "Id", kind: "extra", cell: (work) => work.id },
    { title: "", cell: resumeOne },
  ];
  return (
    <>
      <Caption>Paused by a restore</Caption>
      <Notice>
        This work may have gone on after the backup was made. Check the sites, then resume it, or stop or delete it on
        its key's page.
      </Notice>
      <Table list={{ items: data.data, error }} keyOf={(work) => work.id} columns={columns} empty={null} />
      <div>
        <ActionButton icon="play" ask={`Resume all of this work? ${WARNING}`} action={() => resume()}>
          Resume all
        </ActionButton>
      </div>
    </>
  );
}
