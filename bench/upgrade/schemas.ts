// Finds where one JSON Schema refuses what another took.

export interface Schema {
  $ref?: string;
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  required?: string[];
  items?: Schema;
  [keyword: string]: unknown;
}

/** A schema, and the document that its references point into. */
export interface Placed {
  schema: Schema;
  document: object;
}

const UPPER_BOUNDS = ["maximum", "maxLength", "maxItems"];
const LOWER_BOUNDS = ["minimum", "minLength", "minItems"];
const MOST_DEPTH = 12;

function merged(parts: Schema[]): Schema {
  const properties = Object.assign({}, ...parts.map((part) => part.properties));
  return Object.assign({}, ...parts, { properties, required: parts.flatMap((part) => part.required ?? []) });
}

/** The plain schemas of which a value must fit one. */
function choicesOf(schema: Schema, document: object): Schema[] {
  const within = (parts: Schema[]): Schema[] => parts.flatMap((part) => choicesOf(part, document));
  if (schema.$ref) {
    const path = schema.$ref.split("/").slice(1);
    return within([path.reduce((node, key) => Reflect.get(node, key), document) as Schema]);
  }
  if (schema.allOf) return [merged(within(schema.allOf))];
  if (Array.isArray(schema.type)) return schema.type.map((type) => ({ ...schema, type }));
  const union = schema.anyOf ?? schema.oneOf;
  return union ? within(union) : [schema];
}

const valuesOf = (schema: Schema): unknown[] | undefined => ("const" in schema ? [schema.const] : schema.enum);

function tighterRules(old: Schema, now: Schema): string[] {
  const lowered = UPPER_BOUNDS.filter((bound) => Number(now[bound] ?? Infinity) < Number(old[bound] ?? Infinity));
  const raised = LOWER_BOUNDS.filter((bound) => Number(now[bound] ?? -Infinity) > Number(old[bound] ?? -Infinity));
  const changed = ["pattern", "format"].filter((rule) => now[rule] && now[rule] !== old[rule]);
  const rules = [...lowered, ...raised, ...changed].map((rule) => `${rule} ${old[rule]} is now ${now[rule]}`);
  const allowed = valuesOf(now);
  const refused = (valuesOf(old) ?? ["free text"]).filter((value) => allowed && !allowed.includes(value));
  const demanded = (now.required ?? []).filter((name) => !old.required?.includes(name));
  return [...rules, ...refused.map((value) => `refuses ${value}`), ...demanded.map((name) => `needs ${name}`)];
}

const weakerPromises = (old: Schema, now: Schema): string[] =>
  (old.required ?? []).filter((name) => !now.required?.includes(name)).map((name) => `may lack ${name}`);

/** A request must take all that it took. An answer must keep its fields, and may gain fields and enum values. */
export function narrowings(kind: "request" | "answer", old: Placed, now: Placed, name: string): string[] {
  function comparePlain(before: Schema, after: Schema, at: string, depth: number): string[] {
    const found = kind === "request" ? tighterRules(before, after) : weakerPromises(before, after);
    const fields = Object.entries(before.properties ?? {}).flatMap(([key, field]) => {
      const kept = after.properties?.[key];
      return kept ? compare(field, kept, `${at}.${key}`, depth + 1) : [`${at}.${key} is gone`];
    });
    const members = (["items", "additionalProperties"] as const).flatMap((key) => {
      const [was, is] = [before[key], after[key]];
      return typeof was === "object" && typeof is === "object" ? compare(was, is, `${at}[]`, depth + 1) : [];
    });
    return [...found.map((problem) => `${at}: ${problem}`), ...fields, ...members];
  }

  function compare(before: Schema, after: Schema, at: string, depth: number): string[] {
    if (depth > MOST_DEPTH) return [];
    const choices = choicesOf(after, now.document);
    return choicesOf(before, old.document).flatMap((choice) => {
      const alike = choices.filter(({ type }) => !type || type === choice.type);
      const tries = alike.map((other) => comparePlain(choice, other, at, depth));
      const closest = tries.sort((one, other) => one.length - other.length)[0];
      return closest ?? [`${at} is no longer ${choice.type ?? "of any type"}`];
    });
  }

  return compare(old.schema, now.schema, name, 0);
}
