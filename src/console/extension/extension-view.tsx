import { type ReactNode, useState } from "react";
import { route } from "../../client/transport.ts";
import type { Pairing, PairingCode } from "../../contract/pairings.ts";
import { useApi, useList } from "../api.ts";
import { ActionButton, Button } from "../ui/controls.tsx";
import { DeleteButton } from "../ui/delete-button.tsx";
import { Caption, Card, Empty, View } from "../ui/layout.tsx";
import { Time } from "../ui/status.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { Installing } from "./installing.tsx";

const REFRESH_MS = 2000;

function Copyable({ label, text }: { label: string; text: string }): ReactNode {
  return (
    <div>
      <Caption>{label}</Caption>
      <div className="flex items-center gap-2">
        <code className="wrap-anywhere select-all font-mono text-lg">{text}</code>
        {navigator.clipboard && (
          <ActionButton
            look="ghost"
            title={`Copies the ${label.toLowerCase()}`}
            action={() => navigator.clipboard.writeText(text)}
          >
            Copy
          </ActionButton>
        )}
      </div>
    </div>
  );
}

export function ExtensionView(): ReactNode {
  const { legwork } = useApi();
  const list = useList<Pairing>("/pairings", REFRESH_MS);
  const [made, setMade] = useState<PairingCode>();
  const isUsed = list.items?.some(({ id }) => id === made?.id);
  function revoked(): Promise<unknown> {
    if (isUsed) setMade(undefined);
    return list.reload();
  }
  const revoke = ({ id, name }: Pairing): ReactNode => (
    <DeleteButton verb="Revoke" what={`the pairing of ${name}`} path={route`/pairings/${id}`} onDeleted={revoked} />
  );
  const columns: Column<Pairing>[] = [
    { title: "Browser", kind: "main", cell: ({ name }) => name },
    { title: "Paired", cell: ({ pairedAt }) => <Time at={pairedAt} /> },
    { title: "", cell: revoke },
  ];
  const make = (
    <ActionButton
      look="primary"
      icon="plus"
      action={async () => setMade(await legwork.request("POST", "/pairings", {}))}
    >
      Pair a browser
    </ActionButton>
  );
  const empty = (
    <Empty icon="globe" title="No browser is paired">
      Install the extension, then pair it with a code from here.
    </Empty>
  );
  return (
    <View title="Extension" lead="Work in a tab of your own browser, behind your own sign-in." actions={make} narrow>
      {made && !isUsed && (
        <Card className="grid grid-cols-1 justify-items-start gap-3 p-5">
          <p className="font-medium">
            Enter these in the extension's panel. The code works once, until <Time at={made.expiresAt} />.
          </p>
          <Copyable label="Server address" text={location.origin} />
          <Copyable label="Pairing code" text={made.code} />
          <Button onClick={() => setMade(undefined)}>Done</Button>
        </Card>
      )}
      <Table list={list} keyOf={({ id }) => id} columns={columns} empty={empty} />
      <Installing />
    </View>
  );
}
