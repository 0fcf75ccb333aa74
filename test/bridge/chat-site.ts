// Chat pages on loopback whose replies come from a script. They say nothing about a real chat model's skill.
import { join } from "node:path";

/** Where a streamed reply pauses. */
export const PAUSE = "⏸";
const PAUSE_MS = 1300;

export const call = (tool: string, body: string) => `[[TOOL_START:${tool}]]\n${body}\n[[TOOL_END:${tool}]]`;
export const block = (id: number | string, ...calls: string[]) =>
  ["[[AGENT_START]]", `MSGID: ${id}`, ...calls, "[[AGENT_END]]"].join("\n");
export const fenced = (text: string, language = "") => `\`\`\`${language}\n${text}\n\`\`\``;

const EARLIER = [block(1, call("TERMINAL", "echo earlier >> ran.txt"))];

const TALK = `
export const earlier = ${JSON.stringify(EARLIER)};
export const drawn = async (body) => (await fetch("/markdown", { method: "POST", body })).text();
export function ask(text, onReply) {
  const socket = new WebSocket(location.origin.replace("http", "ws") + "/ask");
  socket.onopen = () => socket.send(text);
  socket.onmessage = ({ data }) => onReply(JSON.parse(data));
  return new Promise((resolve) => (socket.onclose = resolve));
}`;

const markdown = (text: string) => Bun.markdown.html(text, { noHtmlBlocks: true, noHtmlSpans: true });

export function startChatSite() {
  let replies: (string | ((message: string) => string))[] = [];
  let writing = 0;
  const heard = { messages: [] as string[], interruptions: 0, orders: 0 };
  const script = (body: BodyInit) =>
    new Response(body, { headers: { "content-type": "text/javascript; charset=utf-8" } });
  const html = (body: BodyInit) => new Response(body, { headers: { "content-type": "text/html; charset=utf-8" } });
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    routes: {
      "/talk.js": () => script(TALK),
      "/deep-chat.js": () =>
        script(Bun.file(join(import.meta.dir, "../../node_modules/deep-chat/dist/deepChat.bundle.js"))),
      "/markdown": async (request) => new Response(markdown(await request.text())),
      "/ask": (request, self) => void self.upgrade(request),
      "/shop": () => html(`<h1>Teapot: 42 euros</h1><form method=post action=/order><button>Order</button></form>`),
      "/order": () => html(`<h1>Order ${++heard.orders} is placed</h1>`),
      "/favicon.ico": new Response(null, { status: 404 }),
      "/:page": ({ params }) => html(Bun.file(join(import.meta.dir, "pages", `${params.page}.html`))),
    },
    websocket: {
      async message(socket, message) {
        if (writing++ > 0) heard.interruptions++;
        const next = replies[heard.messages.push(String(message)) - 1] ?? replies.at(-1)!;
        let text = "";
        for (const piece of (typeof next === "string" ? next : next(String(message))).match(/⏸|[^⏸]{1,40}/gu)!) {
          if (piece !== PAUSE) text += piece;
          socket.send(JSON.stringify({ text, html: markdown(text) }));
          await Bun.sleep(piece === PAUSE ? PAUSE_MS : 5);
        }
        writing--;
        socket.close();
      },
    },
  });
  return {
    url: (path: string) => `${server.url}${path}`,
    heard,
    /** In order; the last one repeats. */
    play(...next: typeof replies) {
      replies = next;
      Object.assign(heard, { messages: [], interruptions: 0, orders: 0 });
    },
    [Symbol.asyncDispose]: () => server.stop(true),
  };
}
