// What a program can name: routes, tools, metrics, flags, settings and exports.
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ROOT } from "../../test/support/cli.ts";
import { spawnServer } from "../../test/support/server.ts";
import { command, OLD_ROOT, type Server, spawnOldServer } from "./old-code.ts";
import { isObject, losses, report } from "./report.ts";
import { narrowings, type Schema } from "./schemas.ts";

type Content = { content?: Record<string, { schema?: Schema }> };
interface Operation {
  parameters?: { name: string; required?: boolean; schema: Schema }[];
  requestBody?: Content;
  responses: Record<string, Content>;
}
export type OpenApi = { paths: Record<string, Record<string, Operation>> };

/** Taken from tenants on purpose, since they tell of others' work. docs/operations.md says so. */
const MACHINE_METRIC = /^(legwork_http_|legwork_pool_|process_)/;

export const openApiOf = (server: Server): Promise<OpenApi> => server.get(`${server.origin}/openapi.json`);

const byType = ({ content = {} }: Content = {}): Schema => ({
  properties: Object.fromEntries(Object.entries(content).map(([type, { schema = {} }]) => [type, schema])),
});

function requestOf({ parameters = [], requestBody }: Operation): Schema {
  const named = Object.fromEntries(parameters.map(({ name, schema }) => [name, schema]));
  const required = parameters.filter((parameter) => parameter.required).map(({ name }) => name);
  return { properties: { ...named, body: byType(requestBody) }, required };
}

const answersOf = ({ responses }: Operation): Schema => ({
  properties: Object.fromEntries(Object.entries(responses).map(([status, answer]) => [status, byType(answer)])),
});

function compareRoutes(old: OpenApi, now: OpenApi): void {
  const routes = Object.entries(old.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, was]) => ({ name: `${method} ${path}`, was, is: now.paths[path]?.[method] })),
  );
  const problems = routes.flatMap(({ name, was, is }) => {
    if (!is) return [`${name} is gone`];
    const compare = (kind: "request" | "answer", schemaOf: typeof requestOf): string[] =>
      narrowings(kind, { schema: schemaOf(was), document: old }, { schema: schemaOf(is), document: now }, name);
    return [...compare("request", requestOf), ...compare("answer", answersOf)];
  });
  report(`${routes.length} operations take and give what they did`, problems);
}

async function toolsOf(server: Server): Promise<{ name: string; inputSchema: Schema }[]> {
  const client = new Client({ name: "upgrade", version: "1" });
  const requestInit = { headers: { authorization: `Bearer ${server.key}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", server.origin), { requestInit }));
  const { tools } = await client.listTools();
  await client.close();
  return tools;
}

async function compareTools(old: Server, now: Server): Promise<void> {
  const [before, after] = [await toolsOf(old), await toolsOf(now)];
  const placed = (schema: Schema) => ({ schema, document: schema });
  const problems = before.flatMap(({ name, inputSchema }) => {
    const kept = after.find((tool) => tool.name === name);
    return kept ? narrowings("request", placed(inputSchema), placed(kept.inputSchema), name) : [`${name} is gone`];
  });
  report(`${before.length} MCP tools take what they did`, problems);
}

async function metricsOf(server: Server, as: string): Promise<string[]> {
  const text = await (await server.fetch("GET", `${server.origin}/metrics`, { as })).text();
  return text.match(/(?<=^# TYPE ).+/gm) ?? [];
}

function flagsOf(root: string, commands: string[]): string[] {
  return commands.flatMap((name) => {
    const flags = command(root, [name, "--help"]).match(/(?<=^ {2}(-\w, )?)--[\w-]+/gm) ?? [];
    return flags.map((flag) => `${name} ${flag}`);
  });
}

async function defaultsOf(root: string): Promise<object> {
  const { readSettings } = await import(join(root, "src/base/settings.ts"));
  return readSettings({}, {});
}

const settingsOf = async (root: string): Promise<string[]> =>
  (await Bun.file(join(root, "src/base/settings.ts")).text()).match(
    /\b[A-Z]+(_[A-Z\d]+)+(?=: )|(?<=^ {2})[A-Z]+(?=: )/gm,
  ) ?? [];

async function exportsOf(root: string): Promise<string[]> {
  const index = join(root, "src/client/index.ts");
  const exported = (await Bun.file(index).text()).match(/\b[A-Z]\w+(?=,| \})/g) ?? [];
  const client = new (await import(index)).Legwork({ apiKey: "key" });
  const members = (value: object): string[] =>
    [value, Object.getPrototypeOf(value)].flatMap(Object.getOwnPropertyNames);
  const methods = members(client).flatMap((name) =>
    isObject(client[name]) ? members(client[name]).map((method) => `${name}.${method}`) : [name],
  );
  const python = await Bun.file(join(root, "clients/python/src/legwork/__init__.py")).text();
  return [...exported, ...methods, ...(python.match(/"\w+"/g) ?? []).map((name) => `Python's ${name}`)];
}

function compareNames(what: string, before: string[], after: string[]): void {
  const gone = before.filter((name) => !after.includes(name)).map((name) => `${name} is gone`);
  report(`${before.length} ${what} remain`, before.length > 0 ? gone : ["None was found to compare."]);
}

export async function checkSurface(): Promise<void> {
  await using old = await spawnOldServer({ POOL_MIN: "0" });
  await using now = await spawnServer({ POOL_MIN: "0" });
  compareRoutes(await openApiOf(old), await openApiOf(now));
  await compareTools(old, now);
  compareNames("metrics of the operator", await metricsOf(old, old.key), await metricsOf(now, now.key));
  const tenantsMetrics = async (server: Server) => metricsOf(server, (await server.post("/keys", { name: "a" })).key);
  const ofOwnWork = (await tenantsMetrics(old)).filter((name) => !MACHINE_METRIC.test(name));
  compareNames("metrics of a tenant's own work", ofOwnWork, await tenantsMetrics(now));

  const commands = (command(OLD_ROOT, ["--help"]).match(/(?<=^ {2})[a-z]+/gm) ?? []).filter((name) => name !== "help");
  compareNames("flags", flagsOf(OLD_ROOT, commands), flagsOf(ROOT, commands));
  compareNames("settings", await settingsOf(OLD_ROOT), await settingsOf(ROOT));
  report("settings keep their defaults", losses(await defaultsOf(OLD_ROOT), await defaultsOf(ROOT)));
  compareNames("exports and methods of the clients", await exportsOf(OLD_ROOT), await exportsOf(ROOT));
}
