import type { ReactNode } from "react";
import { route } from "../../client/transport.ts";
import type { Profile } from "../../contract/sessions.ts";
import { useApi, useList } from "../api.ts";
import { useKept } from "../kept.ts";
import { LiveView } from "../live/live-view.tsx";
import { once } from "../once.ts";
import { ActionButton, Input } from "../ui/controls.tsx";
import { DeleteButton } from "../ui/delete-button.tsx";
import { Field, Form, textOf } from "../ui/form.tsx";
import { Card, Empty, View } from "../ui/layout.tsx";
import { FieldError, inWords } from "../ui/problems.ts";
import { Time } from "../ui/status.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { asError } from "../ui/use-attempt.ts";
import { startUrl } from "../work/address.ts";

const REFRESH_MS = 3000;
const NARROW_WINDOW = 700;

/** A browser in which someone is signing in. */
interface SigningIn {
  sessionId: string;
  profile: string;
  isNew: boolean;
}

function NewLogin({ known, onOpen }: { known: Profile[]; onOpen(opened: SigningIn): void }): ReactNode {
  const { legwork } = useApi();
  async function open(form: FormData): Promise<void> {
    const profile = textOf(form, "name") ?? "";
    const isNew = !known.some(({ name }) => name === profile);
    // A desktop's page would be too small to use on a phone.
    const viewport = innerWidth < NARROW_WINDOW ? { width: 400, height: 600 } : undefined;
    const session = await once("login", (options) => legwork.sessions.create({ profile, viewport }, options));
    try {
      await session.act([{ type: "goto", url: startUrl(textOf(form, "url")) ?? "" }]);
    } catch (error) {
      await session.close();
      if (isNew) await legwork.request("DELETE", route`/profiles/${profile}`);
      throw new FieldError("url", inWords(asError(error)));
    }
    onOpen({ sessionId: session.id, profile, isNew });
  }
  return (
    <Card className="p-4 md:p-5">
      <Form submit="Sign in by hand" onSubmit={open}>
        <div className="grid gap-4 md:grid-cols-2">
          <Field label="Name of the login" name="profile" hint="To renew one, give its name again.">
            <Input name="name" required maxLength={100} placeholder="Billing portal" />
          </Field>
          <Field label="Sign-in page" name="url">
            <Input name="url" required placeholder="https://" />
          </Field>
        </div>
      </Form>
    </Card>
  );
}

function ByHand({ opened: { sessionId, profile, isNew }, onEnd }: { opened: SigningIn; onEnd(): void }): ReactNode {
  const { legwork } = useApi();
  // A session saves its login as it closes.
  const close = (): Promise<void> => legwork.sessions.use(sessionId).close();
  async function cancel(): Promise<void> {
    await close();
    if (isNew) await legwork.request("DELETE", route`/profiles/${profile}`);
    onEnd();
  }
  const actions = (
    <>
      <ActionButton look="primary" icon="check" action={() => close().then(onEnd)}>
        Save this login
      </ActionButton>
      <ActionButton action={cancel}>Cancel</ActionButton>
    </>
  );
  return (
    <View
      title={profile}
      lead="Sign in on the page below, then save. Nothing can use this login until you do."
      actions={actions}
    >
      <LiveView path={route`/sessions/${sessionId}`} startsTaken />
    </View>
  );
}

export function LoginsView(): ReactNode {
  const list = useList<Profile>("/profiles", REFRESH_MS);
  const [opened, setOpened] = useKept<SigningIn | undefined>("signing in", undefined);
  function end(): void {
    setOpened(undefined);
    void list.reload();
  }
  if (opened) return <ByHand opened={opened} onEnd={end} />;

  const forget = ({ name }: Profile): ReactNode => (
    <DeleteButton what={`the saved login ${name}`} path={route`/profiles/${name}`} onDeleted={list.reload} />
  );
  const columns: Column<Profile>[] = [
    { title: "Name", kind: "main", cell: (profile) => profile.name },
    { title: "Saved", cell: (profile) => (profile.inUse ? "In use" : <Time at={profile.savedAt} />) },
    { title: "", cell: forget },
  ];
  const empty = (
    <Empty icon="lock" title="No saved logins">
      A saved login keeps a site's cookies, encrypted, and never your password.
    </Empty>
  );
  return (
    <View title="Saved logins" lead="Sign in to a site once, and let jobs and schedules start from there.">
      <NewLogin known={list.items ?? []} onOpen={setOpened} />
      <Table list={list} keyOf={(profile) => profile.name} columns={columns} empty={empty} />
    </View>
  );
}
