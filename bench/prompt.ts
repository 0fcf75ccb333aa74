// The fixed part of a decision's prompt: the system text and the reply's schema, in characters, as a server receives them.
//   bun bench/prompt.ts [show]
import { servePages } from "../test/support/browser.ts";
import { decide, startScriptedModel } from "../test/support/scripted-model.ts";
import { startServer } from "../test/support/server.ts";

using site = servePages({ "/": "<h1>Stock</h1><button>Order</button>" });
const turns = [{ type: "hover", target: { name: "Order" } }, { type: "look" }, { type: "give_up" }];
await using model = startScriptedModel({ decision: turns.map((action) => decide(action)) });
await using server = await startServer(model.env);
await server.run({ url: site.url, task: "Get us more of what is low" });

for (const [at, name] of ["the first decision", "a later one", "one with a picture"].entries()) {
  const { system, raw } = model.calls[at];
  const schema = JSON.stringify(JSON.parse(raw).response_format.json_schema.schema);
  console.log(`${name}: ${system.length} + ${schema.length} = ${system.length + schema.length}`);
  if (Bun.argv[2] === "show" && at === 0) console.log(`${system}\n${schema}`);
}
