import { totalmem } from "node:os";
import { resolve } from "node:path";
import { z } from "zod";
import { pricesByModel } from "./prices.ts";
import {
  clientCertificate,
  flag,
  hostPattern,
  httpUrl,
  list,
  oneOf,
  origin,
  price,
  promptTokens,
  proxyUrl,
  temperature,
  text,
  whole,
} from "./setting-types.ts";
import { MB } from "./units.ts";

const SERVER_MEMORY = 400 * MB;
const MEMORY_PER_BROWSER = 350 * MB;
const MOST_BROWSERS_BY_DEFAULT = 32;
/** Timers overflow beyond this. */
const MAX_TIMER_MS = 2 ** 31 - 1;

const machineMemory = (): number => Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);

/** Leaves the server 600 MB, or on a small machine a third. */
const browsersMemoryMb = (): number => Math.floor(Math.max(machineMemory() - 600 * MB, (machineMemory() * 2) / 3) / MB);

function browsersThatFit(): number {
  const memory = machineMemory();
  return Math.min(MOST_BROWSERS_BY_DEFAULT, Math.max(1, Math.floor((memory - SERVER_MEMORY) / MEMORY_PER_BROWSER)));
}

const settingsSchema = z.object({
  PORT: whole(0, 65_535).default(3000),
  HOST: z.string().default("127.0.0.1"),
  LEGWORK_API_KEY: z
    .string()
    .regex(/^[!-~]+$/, "must be printable ASCII without spaces")
    .optional(),
  LEGWORK_SECRET: text,
  LEGWORK_PREVIOUS_SECRET: text,
  LOG_LEVEL: oneOf("debug", "info", "warn", "error", "silent").default("info"),
  CORS_ORIGINS: list(origin).default([]),
  DATA_DIR: z
    .string()
    .prefault("./data")
    .transform((path) => resolve(path)),
  DATABASE_URL: z
    .string()
    .regex(/^(file|libsql|https?|wss?):/, "must start with file:, libsql:, http(s): or ws(s):")
    .optional(),
  DATABASE_AUTH_TOKEN: text,
  DATABASE_TIMEOUT_MS: whole(100, 3_600_000).default(10_000),
  REDIS_URL: z.url({ protocol: /^rediss?$/, error: "must be a redis:// or rediss:// URL" }).optional(),
  FLY_MACHINE_ID: z
    .string()
    .regex(/^[\w-]+$/, "must be letters, digits and dashes")
    .optional(),
  BUCKET_NAME: text,
  AWS_ENDPOINT_URL_S3: httpUrl,
  AWS_REGION: text,
  AWS_ACCESS_KEY_ID: text,
  AWS_SECRET_ACCESS_KEY: text,

  CHROME_PATH: text,
  CHROME_SANDBOX: flag.default(true),
  POOL_MIN: whole(0, 1000).default(1),
  POOL_MAX: whole(1, 1000).default(browsersThatFit),
  POOL_WAIT_MS: whole(0, MAX_TIMER_MS).default(10_000),
  BROWSER_MAX_MB: whole(100).default(1024),
  POOL_MAX_MB: whole(100).default(browsersMemoryMb),
  ALLOW_PRIVATE_HOSTS: list(hostPattern).default([]),
  HTTPS_PROXY: proxyUrl,
  HTTP_PROXY: proxyUrl,
  NO_PROXY: list(z.string()).default([]),
  EXTRA_CA_CERTS: text,
  NODE_EXTRA_CA_CERTS: text,
  CLIENT_CERTS: list(clientCertificate, /\s*,\s*/).default([]),
  CLIENT_CERTS_SECRET: text,

  GEMINI_API_KEY: text,
  GOOGLE_GEMINI_BASE_URL: httpUrl,
  GEMINI_MODEL: text,
  GEMINI_MODEL_FAST: text,
  GEMINI_PROMPT_TOKENS: promptTokens,
  GROQ_API_KEY: text,
  GROQ_BASE_URL: httpUrl,
  GROQ_MODEL: text,
  GROQ_MODEL_FAST: text,
  GROQ_MODEL_VISION: text,
  GROQ_PROMPT_TOKENS: promptTokens,
  OPENAI_BASE_URL: httpUrl,
  OPENAI_API_KEY: text,
  OPENAI_MODEL: text,
  OPENAI_MODEL_FAST: text,
  OPENAI_PROMPT_TOKENS: promptTokens,
  MODEL_ORDER: list(oneOf("gemini", "groq", "openai")).default(["gemini", "groq", "openai"]),
  MODEL_PRICES: list(price, /\s*,\s*/)
    .transform(pricesByModel)
    .prefault(""),
  MODEL_PREFER: oneOf("order", "cheapest").default("order"),
  MODEL_TIMEOUT_MS: whole(1, MAX_TIMER_MS).default(60_000),
  MODEL_OUTPUT_TOKENS: whole(100, 1_000_000).optional(),
  MODEL_TEMPERATURE: temperature.optional(),
  EMBEDDINGS: oneOf("auto", "gemini", "openai", "local", "off").default("auto"),
  EMBEDDINGS_MODEL: text,
  HF_ENDPOINT: httpUrl,
  SERPAPI_KEY: text,
  SERPAPI_URL: httpUrl.transform((url) => url ?? "https://serpapi.com/search.json"),
  SEARXNG_URL: httpUrl,

  RUN_TTL_MS: whole(1).optional(),
  MAX_RUNS: whole(1).optional(),
  DEFAULT_TASK: text,
  DEFAULT_URL: text,
  SCHEDULE_INTERVAL_MS: whole(1000).optional(),
  SCHEDULE_RUN_ON_START: flag.default(false),
  WORKSPACE: flag.default(false),
  CDP: flag.default(false),
  ATTACH_URLS: list(z.url({ protocol: /^(http|ws)s?$/, error: "must list Chromes' debugging addresses" })).default([]),

  SESSION_TTL_MS: whole(100, 365 * 86_400_000).default(86_400_000),
  DRAIN_TIMEOUT_MS: whole(0, MAX_TIMER_MS).default(25_000),
  MAX_QUEUED_RUNS: whole(1).default(1000),
  MAX_UPLOAD_MB: whole(1, 2048).default(100),
  TENANT_REQUESTS_PER_MINUTE: whole(1).default(1200),
  OPERATOR_REQUESTS_PER_MINUTE: whole(1).optional(),
  TENANT_MAX_SESSIONS: whole(1).default(100),
  TENANT_TOKENS_PER_DAY: whole(1).optional(),
  TENANT_MAX_BROWSERS: whole(1).optional(),
  TENANT_MAX_STORAGE_MB: whole(1).optional(),
  TENANT_MAX_STREAMS: whole(1).default(500),
  DISK_RESERVE_MB: whole(0).optional(),

  OTEL_EXPORTER_OTLP_ENDPOINT: httpUrl,
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: httpUrl,
  OTEL_SERVICE_NAME: z.string().default("legwork"),
});

/** The environment's settings under their own names, parsed and with defaults filled in. */
export type Settings = z.infer<typeof settingsSchema> & {
  /**
   * Set if Gemini's key came from another variable, such as GOOGLE_API_KEY, and MODEL_ORDER is
   * unset. That key may be meant for another program.
   */
  geminiAlias?: string;
};
export type Environment = Record<string, string | undefined>;

const GEMINI_ALIASES = ["GOOGLE_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"];
const PROXY_SETTINGS = ["HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY"];

function conflictsIn(settings: Settings): string[] {
  const rules: [broken: unknown, message: string][] = [
    [settings.POOL_MIN > settings.POOL_MAX, `POOL_MIN must not be above POOL_MAX (${settings.POOL_MAX})`],
    [settings.OPENAI_BASE_URL && !settings.OPENAI_MODEL, "OPENAI_MODEL must be set along with OPENAI_BASE_URL"],
    [
      settings.BUCKET_NAME && !(settings.AWS_ACCESS_KEY_ID && settings.AWS_SECRET_ACCESS_KEY),
      "BUCKET_NAME needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY",
    ],
    [
      settings.REDIS_URL && settings.DATABASE_URL?.startsWith("file:") === false && !settings.LEGWORK_SECRET,
      "LEGWORK_SECRET must be set, the same on every machine, along with REDIS_URL and a remote DATABASE_URL",
    ],
    [
      settings.MODEL_PREFER === "cheapest" && settings.MODEL_PRICES.size === 0,
      "MODEL_PREFER=cheapest needs MODEL_PRICES",
    ],
    [settings.SCHEDULE_INTERVAL_MS && !settings.DEFAULT_TASK, "SCHEDULE_INTERVAL_MS needs a DEFAULT_TASK to run"],
  ];
  return rules.filter(([broken]) => broken).map(([, message]) => message);
}

/** Reads `base`, then `overrides`. An empty value counts as unset. Throws one error that names every wrong setting. */
export function readSettings(overrides: Environment = {}, base: Environment = process.env): Settings {
  const entries = Object.entries({ ...base, ...overrides }).map(([name, value]) => [name, value?.trim() || undefined]);
  const given: Environment = Object.fromEntries(entries);
  const alias = given.GEMINI_API_KEY ? undefined : GEMINI_ALIASES.find((name) => given[name]);
  if (alias) given.GEMINI_API_KEY = given[alias];
  for (const name of PROXY_SETTINGS) given[name] ??= given[name.toLowerCase()];
  const { data, error } = settingsSchema.safeParse(given);
  const problems = data ? conflictsIn(data) : error.issues.map((issue) => `${String(issue.path[0])} ${issue.message}`);
  if (data && problems.length === 0) return { ...data, geminiAlias: given.MODEL_ORDER ? undefined : alias };
  throw new Error(`Wrong settings: ${[...new Set(problems)].join("; ")}.`);
}

/** The values that must never be printed. */
export function credentialsIn(settings: Settings): string[] {
  const named = Object.entries(settings).filter(([name]) => /(_KEY|_SECRET|_TOKEN)$/.test(name));
  const inUrls = Object.values(settings).map((value) => typeof value === "string" && URL.parse(value)?.password);
  return [...named.map(([, value]) => value), ...inUrls].flatMap((value) =>
    typeof value === "string" && value ? [value] : [],
  );
}

/** Changes this process's own environment, which Bun's `fetch` reads at each call. Undefined removes a name. */
export function changeEnvironment(changes: Environment): void {
  for (const [name, value] of Object.entries(changes)) {
    if (value === undefined) delete process.env[name];
    else process.env[name] = value;
  }
}

/** For a program that Legwork starts. */
export function environmentWith(changes: Environment): Environment {
  return { ...process.env, ...changes };
}
