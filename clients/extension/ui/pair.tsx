import type { ReactNode } from "react";
import { browser } from "wxt/browser";
import { ApiError, ConnectionError } from "../../../src/client/index.ts";
import { Transport } from "../../../src/client/transport.ts";
import { Input } from "../../../src/console/ui/controls.tsx";
import { Field, Form, textOf } from "../../../src/console/ui/form.tsx";
import { Brand } from "../../../src/console/ui/layout.tsx";
import { FieldError } from "../../../src/console/ui/problems.ts";
import { startUrl } from "../../../src/console/work/address.ts";
import type { Paired } from "../../../src/contract/pairings.ts";
import { CAN_RELAY, pairingItem } from "../state.ts";

const ANSWER_MS = 10_000;
const SYSTEMS: Record<string, string> = { mac: "macOS", win: "Windows", linux: "Linux", cros: "ChromeOS" };

/** People paste the console's whole address, or leave the scheme out. */
function serverAddress(typed: string | undefined): string {
  const url = URL.parse(startUrl(typed) ?? "");
  if (!url?.protocol.startsWith("http"))
    throw new FieldError("url", "Give an address such as https://legwork.example.com.");
  return url.origin + url.pathname.replace(/\/(docs|api\/v1)?\/?$/, "");
}

async function pair(form: FormData): Promise<void> {
  const url = serverAddress(textOf(form, "url"));
  const { os } = await browser.runtime.getPlatformInfo();
  const body = {
    code: textOf(form, "code") ?? "",
    name: `${CAN_RELAY ? "Chrome" : "Firefox"} on ${SYSTEMS[os] ?? os}`,
  };
  const transport = new Transport({ url, apiKey: "none", retries: 0 });
  try {
    const signal = AbortSignal.timeout(ANSWER_MS);
    const { credential, name } = await transport.json<Paired>("POST", "/extension/pair", { body, signal });
    if (!credential) throw new ConnectionError(url, "It is some other server.");
    await pairingItem.setValue({ url, credential, name });
  } catch (error) {
    if (error instanceof ApiError && error.code === "unauthorized") throw new FieldError("code", error.message);
    throw new FieldError("url", `No Legwork server answers at ${url}. Check the address that the console shows.`);
  }
}

export function PairForm(): ReactNode {
  return (
    <div className="grid grid-cols-1 gap-4 p-4">
      <Brand />
      <div>
        <h1 className="font-semibold text-base">Pair this browser</h1>
        <p className="mt-1 text-muted">In Legwork's console, open Extension and press “Pair a browser”.</p>
      </div>
      <Form submit="Pair" onSubmit={pair}>
        <Field label="Server address" name="url">
          <Input name="url" required placeholder="https://legwork.example.com" spellCheck={false} />
        </Field>
        <Field label="Pairing code" name="code">
          <Input name="code" required maxLength={100} placeholder="XXXX-XXXX-XXXX" spellCheck={false} />
        </Field>
      </Form>
    </div>
  );
}
