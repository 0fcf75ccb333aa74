import { type ReactNode, useState } from "react";
import { route } from "../../client/transport.ts";
import type { Key, NewKey, Tenant } from "../../contract/tenants.ts";
import { useApi, useGet, useList } from "../api.ts";
import { Button, Checkbox, Input } from "../ui/controls.tsx";
import { DeleteButton } from "../ui/delete-button.tsx";
import { Field, Form, textOf } from "../ui/form.tsx";
import { Card, Code, Empty, Pending, View } from "../ui/layout.tsx";
import { Time } from "../ui/status.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { describeBytes } from "./amounts.ts";
import { ShownOnce } from "./shown-once.tsx";
import { KeyLink } from "./usage-by-key.tsx";

function KeyMaker({ onMade, onClose }: { onMade(): void; onClose(): void }): ReactNode {
  const { legwork } = useApi();
  const [made, setMade] = useState<NewKey>();
  async function make(form: FormData): Promise<void> {
    setMade(await legwork.request("POST", "/keys", { name: textOf(form, "name") }));
    onMade();
  }
  if (!made) {
    return (
      <Form submit="Make key" onSubmit={make} onCancel={onClose}>
        <Field label="Whose key is it?">
          <Input name="name" required autoFocus maxLength={100} placeholder="Billing team" />
        </Field>
      </Form>
    );
  }
  return <ShownOnce made={made} onClose={onClose} />;
}

function TenantKeys({ making, onClose }: { making: boolean; onClose(): void }): ReactNode {
  const [withRevoked, setWithRevoked] = useState(false);
  const list = useList<Key>(`/keys?revoked=${withRevoked}`);
  function revoked(): unknown {
    // The key that was just made may be the one.
    onClose();
    return list.reload();
  }
  const revoke = ({ id, name, revokedAt }: Key): ReactNode =>
    !revokedAt && (
      <DeleteButton verb="Revoke" what={`the key of ${name}`} path={route`/keys/${id}`} onDeleted={revoked} />
    );
  const columns: Column<Key>[] = [
    { title: "Name", kind: "main", cell: (key) => <KeyLink {...key} /> },
    { title: "Stored", cell: (key) => describeBytes(key.storedBytes) },
    { title: "Created", kind: "extra", cell: (key) => <Time at={key.createdAt} /> },
    { title: "", cell: revoke },
  ];
  const empty = (
    <Empty icon="key" title="Only your own key so far">
      Make one for each team or program that should be kept apart.
    </Empty>
  );
  return (
    <>
      {making && (
        <Card className="p-5">
          <KeyMaker onMade={list.reload} onClose={onClose} />
        </Card>
      )}
      <Table list={list} keyOf={(key) => key.id} columns={columns} empty={empty} />
      <Checkbox label="Show revoked keys" checked={withRevoked} onChange={setWithRevoked} />
    </>
  );
}

export function KeysView(): ReactNode {
  const { data: tenant, error } = useGet<Tenant>("/tenant");
  const [making, setMaking] = useState(false);
  if (!tenant) return <Pending error={error} />;
  const make = tenant.operator && (
    <Button look="primary" icon="plus" onClick={() => setMaking(true)}>
      New key
    </Button>
  );
  const lead = tenant.operator
    ? "Each key sees only its own runs, recipes and files. Open one to see its work and set its limits."
    : `You are signed in as ${tenant.name}. Only the operator makes keys.`;
  return (
    <View title="Keys" lead={lead} actions={make}>
      {tenant.operator && <TenantKeys making={making} onClose={() => setMaking(false)} />}
      <Card className="px-4 py-3">
        <details>
          <summary className="font-medium">Your webhook secret</summary>
          <p className="my-2 text-muted">It signs your webhooks, in the Standard Webhooks format.</p>
          <Code value={tenant.webhookSecret} />
        </details>
      </Card>
    </View>
  );
}
