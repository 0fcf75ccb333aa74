import type { ReactNode } from "react";
import { ApiError } from "../client/index.ts";
import { createApi } from "./api.ts";
import { Input } from "./ui/controls.tsx";
import { Field, Form, textOf } from "./ui/form.tsx";
import { Brand, Card, Notice } from "./ui/layout.tsx";

interface SignInProps {
  wasRevoked?: boolean;
  onSignIn(key: string, remember: boolean): void;
}

export function SignIn({ onSignIn, wasRevoked }: SignInProps): ReactNode {
  async function check(form: FormData): Promise<void> {
    const key = textOf(form, "key") ?? "";
    await createApi(key)
      .legwork.request("GET", "/tenant")
      .catch((error: unknown) => {
        throw error instanceof ApiError && error.status === 401
          ? new Error("This server does not know that key.")
          : error;
      });
    onSignIn(key, form.has("remember"));
  }

  return (
    <main className="mx-auto flex min-h-dvh max-w-sm flex-col justify-center gap-5 p-5">
      <Brand />
      <h1 className="font-semibold text-2xl tracking-tight">Give a task. Watch it get done.</h1>
      {wasRevoked && <Notice>The server no longer takes the key that you were signed in with.</Notice>}
      <Card className="p-5">
        <Form submit="Sign in" onSubmit={check}>
          <Field label="API key" hint="The server printed it when it first started, or it is LEGWORK_API_KEY in .env.">
            <Input name="key" type="password" required autoFocus pattern="\s*[!-~]+\s*" />
          </Field>
          <label className="flex items-center gap-2">
            <input type="checkbox" name="remember" className="size-4 accent-accent" />
            Stay signed in on this device
          </label>
        </Form>
      </Card>
      <a href="/docs" className="text-muted underline underline-offset-2">
        Read the API reference
      </a>
    </main>
  );
}
