import { type ReactNode, useState } from "react";
import type { Profile } from "../../contract/sessions.ts";
import { useApi, useList } from "../api.ts";
import { once } from "../once.ts";
import { sampleSite } from "../sample-site.ts";
import { Button, Choice, Input } from "../ui/controls.tsx";
import { Field, Form } from "../ui/form.tsx";
import { Card, View } from "../ui/layout.tsx";
import { FieldError, inWords } from "../ui/problems.ts";
import { asError } from "../ui/use-attempt.ts";
import { startUrl } from "../work/address.ts";
import type { Lesson } from "./lesson.ts";

const STAGES = [
  ["Show", "Do one row's work in the browser that opens here. What you send is really sent."],
  ["Check", "Name the values, drop a step that was a slip, and try it dry."],
  ["Run", "Drop a file. Each row is done in the same way, and checked."],
];

export function NewLesson({ onStart }: { onStart(lesson: Lesson): void }): ReactNode {
  const { legwork } = useApi();
  const { items: logins = [] } = useList<Profile>("/profiles");
  const [url, setUrl] = useState("");
  const [profile, setProfile] = useState("");
  const site = sampleSite();

  async function start(): Promise<void> {
    const setup = { profile: profile || undefined };
    const session = await once("lesson", (options) => legwork.sessions.create(setup, options));
    try {
      await session.recording.start({ url: startUrl(url) });
    } catch (error) {
      await session.close();
      throw new FieldError("url", inWords(asError(error)));
    }
    onStart({ sessionId: session.id, ...setup, uploads: [] });
  }

  const sample = site && <Button onClick={() => setUrl(`${site}/intake`)}>Use a sample</Button>;
  return (
    <View title="Teach" lead="Do a job once, and Legwork does the rest. It needs no model." actions={sample} narrow>
      <Card className="p-4 md:p-5">
        <Form submit="Start recording" onSubmit={start}>
          <Field
            label="Start address"
            name="url"
            hint="If the site asks you to sign in, do. Your password is not kept."
          >
            <Input required placeholder="https://" value={url} onChange={({ target }) => setUrl(target.value)} />
          </Field>
          {logins.length > 0 && (
            <Field label="Saved login" name="profile">
              <Choice
                options={[["", "None"], ...logins.map(({ name }) => [name, name] as const)]}
                value={profile}
                onChange={setProfile}
              />
            </Field>
          )}
        </Form>
      </Card>
      <ol className="grid gap-4 md:grid-cols-3">
        {STAGES.map(([title, about], at) => (
          <li key={title}>
            <p className="font-medium">
              {at + 1}. {title}
            </p>
            <p className="text-muted">{about}</p>
          </li>
        ))}
      </ol>
    </View>
  );
}
