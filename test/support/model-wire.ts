import { encode } from "gpt-tokenizer";

/**
 * A loopback server that speaks the three providers' wire formats, and refuses what they are documented to refuse.
 * `answer` gives a reply (an object or raw text), or a Response to send as it is.
 */
export function startModelWire(answer: (call: WireCall) => unknown) {
  const calls: WireCall[] = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    async fetch(request) {
      const call = readCall(request, await request.json());
      calls.push(call);
      const complaint = complaintAbout(call);
      if (complaint) return wireError(400, complaint);
      const reply = await answer(call);
      if (reply instanceof Response) return reply;
      const text = typeof reply === "string" ? reply : JSON.stringify(reply);
      return call.provider === "gemini" ? geminiReply(call, text) : chatReply(call, text);
    },
  });
  const origin = `http://127.0.0.1:${server.port}`;
  const settings = {
    gemini: { GEMINI_API_KEY: "gemini-secret-key", GOOGLE_GEMINI_BASE_URL: origin },
    groq: { GROQ_API_KEY: "groq-secret-key", GROQ_BASE_URL: origin },
    openai: { OPENAI_API_KEY: "openai-secret-key", OPENAI_BASE_URL: `${origin}/v1`, OPENAI_MODEL: "local" },
  };
  return { calls, settings, [Symbol.dispose]: () => void server.stop(true) };
}

export const PROVIDERS = ["gemini", "groq", "openai"] as const;
export type WireCall = ReturnType<typeof readCall>;

export const wireError = (status: number, message: string, more = {}, headers = {}) =>
  Response.json({ error: { message, ...more } }, { status, headers });

export const cutReply = () => Response.json({ choices: [{ message: { content: "" }, finish_reason: "length" }] });

const refuseFormats =
  (messages: Record<string, string>) =>
  ({ body }: WireCall) => {
    const message = messages[body.response_format?.type];
    return message ? wireError(400, message) : undefined;
  };

/** What users have reported of real servers. Each gives its refusal of a call, or undefined. */
export const SERVERS = {
  anthropic: refuseFormats({
    json_schema: "response_format.json_schema.strict: Field required",
    json_object: "response_format.type: Input should be 'json_schema'",
  }),
  lmStudio: refuseFormats({
    json_schema: "Invalid structured output configuration",
    json_object: "'response_format.type' must be 'json_schema' or 'text'",
  }),
  deepSeek: refuseFormats({ json_schema: "This response_format type is unavailable now" }),
  openRouter: ({ hasImage }: WireCall) =>
    hasImage ? wireError(404, "No endpoints found that support image input") : undefined,
  freeGemini: ({ body }: WireCall) =>
    body.tools ? wireError(429, "You exceeded your current quota.", { status: "RESOURCE_EXHAUSTED" }) : undefined,
};

export const eventStream = (events: unknown[]) =>
  new Response(events.map((event) => `data: ${event === "[DONE]" ? event : JSON.stringify(event)}\n\n`).join(""), {
    headers: { "content-type": "text/event-stream" },
  });

function readCall(request: Request, body) {
  const { pathname: path } = new URL(request.url);
  const geminiModel = path.match(/^\/v1\/models\/(.+):/)?.[1];
  const parts = geminiModel
    ? [body.systemInstruction, ...(body.contents ?? [])].flatMap((content) => content?.parts ?? [])
    : (body.messages ?? []).flatMap(({ content }) => (Array.isArray(content) ? content : [{ text: content }]));
  const schema = body.generationConfig?.responseJsonSchema ?? body.response_format?.json_schema?.schema;
  const prompt: string = parts.map(({ text }) => text ?? "").join("\n");
  return {
    provider: geminiModel ? "gemini" : path.startsWith("/openai/v1/") ? "groq" : "openai",
    path,
    body,
    schema,
    prompt,
    model: geminiModel ?? body.model,
    name: body.response_format?.json_schema?.name ?? schema?.title,
    key: request.headers.get("x-goog-api-key") ?? request.headers.get("authorization")?.replace("Bearer ", ""),
    tokens: encode(prompt + JSON.stringify(schema ?? "")).length,
    hasImage: parts.some((part) => part.inlineData ?? part.image_url),
    isStream: body.stream === true || path.endsWith(":streamGenerateContent"),
    at: performance.now(),
  };
}

const GEMINI_KEYWORDS = "$defs $ref type title description enum items anyOf properties additionalProperties required";

function nodesOf(node) {
  if (typeof node !== "object") return [];
  const children = [
    node.items,
    node.anyOf,
    ...Object.values({ ...node.properties }),
    ...Object.values({ ...node.$defs }),
  ];
  return [node, ...children.flat().flatMap(nodesOf)];
}

function complaintAbout({ provider, body, schema, isStream, hasImage, model }: WireCall) {
  const nodes = nodesOf(schema);
  if (provider === "gemini") {
    if (body.generationConfig?.thinkingConfig?.thinkingBudget !== undefined) return "thinkingBudget is not supported";
    const unknown = nodes.flatMap(Object.keys).find((keyword) => !GEMINI_KEYWORDS.split(" ").includes(keyword));
    if (unknown || nodes.some(({ type }) => Array.isArray(type))) return "Request contains an invalid argument.";
  }
  if (provider !== "groq") return undefined;
  if (schema && isStream) return "response_format json_schema cannot be combined with streaming";
  if (hasImage && !model.startsWith("qwen/")) return "messages[1].content must be a string";
  const isLoose = ({ type, anyOf, $ref, properties = {}, required, additionalProperties }) =>
    !(type ?? anyOf ?? $ref) ||
    (type === "object" && (additionalProperties !== false || required.length !== Object.keys(properties).length));
  return nodes.some(isLoose) ? "invalid JSON schema for response_format" : undefined;
}

const piecesOf = (text: string) => text.match(/.{1,7}/gsu) ?? [];

function geminiReply({ isStream, tokens }: WireCall, text: string) {
  const usageMetadata = { promptTokenCount: tokens, candidatesTokenCount: 15, thoughtsTokenCount: 5 };
  const chunk = (text, finishReason?) => ({
    candidates: [{ content: { role: "model", parts: [{ text }] }, finishReason }],
  });
  if (!isStream) return Response.json({ ...chunk(text, "STOP"), usageMetadata });
  return eventStream([...piecesOf(text).map((piece) => chunk(piece)), { ...chunk("", "STOP"), usageMetadata }]);
}

function chatReply({ isStream, tokens }: WireCall, content: string) {
  const usage = { prompt_tokens: tokens, completion_tokens: 20 };
  if (!isStream) return Response.json({ choices: [{ message: { content }, finish_reason: "stop" }], usage });
  const deltas = piecesOf(content).map((piece) => ({ choices: [{ delta: { content: piece } }] }));
  return eventStream([
    ...deltas,
    { choices: [{ delta: {}, finish_reason: "stop" }] },
    { choices: [], usage },
    "[DONE]",
  ]);
}
