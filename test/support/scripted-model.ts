/** An OpenAI-compatible server on loopback that replies from a script. It says nothing about a real model's skill. */

export interface ModelCall {
  /** The reply schema's name: decision, extraction or verdict. */
  name: string;
  model: string;
  system: string;
  user: string;
  hasImage: boolean;
  /** The whole request, for checks of what must never be sent. */
  raw: string;
}

/** JSON to reply with; a string is sent as it is, and a Response in place of the whole answer. */
export type Reply = object | string | ((call: ModelCall) => Reply | Promise<Reply>);

export interface Script {
  /** In order; the last one repeats. */
  decision?: Reply[];
  extraction?: Reply[];
  /** Agrees unless given. */
  verdict?: Reply[];
}

export interface ScriptedModel extends AsyncDisposable {
  /** Settings that point the server at it. */
  env: Record<string, string>;
  /** Since the last `play`. */
  calls: ModelCall[];
  play(script: Script): void;
}

const AGREEMENT = { ok: true, reason: "Scripted." };

/** A decision of these actions. */
export const decide = (...actions: object[]) => ({ thought: "Scripted.", actions });

function callOf(raw: string): ModelCall & { stream: boolean } {
  const { model, messages, response_format, stream } = JSON.parse(raw);
  const textOf = (isWanted: (role: string) => boolean) =>
    messages
      .filter(({ role }) => isWanted(role))
      .flatMap(({ content }) => (Array.isArray(content) ? content.map((part) => part.text ?? "") : content))
      .join("\n");
  return {
    name: response_format?.json_schema?.name ?? "decision",
    model,
    system: textOf((role) => role === "system"),
    user: textOf((role) => role !== "system"),
    hasImage: raw.includes('"image_url"'),
    raw,
    stream,
  };
}

function completion(call: ModelCall & { stream: boolean }, content: string): Response {
  const usage = {
    prompt_tokens: Math.ceil((call.system + call.user).length / 4),
    completion_tokens: Math.ceil(content.length / 4),
  };
  if (!call.stream) {
    return Response.json({ choices: [{ finish_reason: "stop", message: { role: "assistant", content } }], usage });
  }
  const chunks = [
    ...(content.match(/.{1,24}/gsu) ?? []).map((piece) => ({ choices: [{ delta: { content: piece } }] })),
    { choices: [{ delta: {}, finish_reason: "stop" }] },
    { choices: [], usage },
  ];
  const events = [...chunks.map((chunk) => JSON.stringify(chunk)), "[DONE]"].map((data) => `data: ${data}\n\n`);
  return new Response(events.join(""), { headers: { "content-type": "text/event-stream" } });
}

export function startScriptedModel(first: Script = {}): ScriptedModel {
  let script = first;
  const calls: ModelCall[] = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    async fetch(request) {
      if (!request.url.endsWith("/chat/completions")) return new Response("Not found", { status: 404 });
      const call = callOf(await request.text());
      const replies: Reply[] = script[call.name] ?? (call.name === "verdict" ? [AGREEMENT] : []);
      let reply = replies[calls.filter(({ name }) => name === call.name).length] ?? replies.at(-1);
      calls.push(call);
      while (typeof reply === "function") reply = await reply(call);
      if (reply === undefined) {
        return Response.json({ error: { message: `The script has no ${call.name}.` } }, { status: 400 });
      }
      if (reply instanceof Response) return reply.clone();
      return completion(call, typeof reply === "string" ? reply : JSON.stringify(reply));
    },
  });
  return {
    env: { OPENAI_BASE_URL: `${server.url}v1`, OPENAI_MODEL: "scripted", OPENAI_MODEL_FAST: "scripted-fast" },
    calls,
    play(next) {
      script = next;
      calls.length = 0;
    },
    [Symbol.asyncDispose]: () => server.stop(true),
  };
}
