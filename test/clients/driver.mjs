// Lets the shared scenarios call the TypeScript client, under Bun or Node. Its twin is clients/python/tests/driver.py.
import { createInterface } from "node:readline";
import { z } from "zod";

const { Legwork, LegworkError } = await import(process.argv[2]);

const Medicine = z.object({ name: z.string(), stock: z.int().refine((stock) => stock <= 50, "too many") });

function revive(value, events) {
  if (value?.$file) return new File([value.$file[1]], value.$file[0]);
  if (value === "$Medicine") return Medicine;
  return value === "$collect" ? (event) => events.push(event) : value;
}

async function plain(value) {
  if (value instanceof Blob) return value.text();
  if (!value?.[Symbol.asyncIterator]) return value;
  const items = [];
  for await (const item of value) items.push(item);
  return items;
}

async function outcomeOf({ url, apiKey, retries, session, method, args, fields, options }) {
  const client = new Legwork({ url, apiKey, retries });
  let owner = session ? client.sessions.use(session) : client;
  const events = [];
  const objects = [fields, options]
    .filter((object) => Object.keys(object).length > 0)
    .map((object) => Object.fromEntries(Object.entries(object).map(([name, value]) => [name, revive(value, events)])));
  const path = method === "dispose" ? [Symbol.asyncDispose] : method.split(".");
  if (path.length > 1) owner = owner[path.shift()];
  try {
    return { value: await plain(await owner[path[0]](...args.map((arg) => revive(arg)), ...objects)), events };
  } catch (error) {
    if (!(error instanceof LegworkError)) throw error;
    return { error: { ...error, message: error.message } };
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(await outcomeOf(JSON.parse(line))));
}
