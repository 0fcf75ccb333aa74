import { Fragment, type ReactNode } from "react";
import { nameOf, type Schema } from "./openapi.ts";

/** A description, with what stands between backticks set as code. */
export function Prose({ text }: { text: string | undefined }): ReactNode {
  if (!text) return null;
  const parts = text.split("`").map((part, index) => ({ part, index }));
  return (
    <p className="whitespace-pre-line text-muted">
      {parts.map(({ part, index }) =>
        index % 2 === 0 ? (
          part
        ) : (
          <code key={index} className="font-mono text-ink text-xs">
            {part}
          </code>
        ),
      )}
    </p>
  );
}

const alternativesOf = ({ oneOf, anyOf }: Schema): Schema[] | undefined => oneOf ?? anyOf;

export function TypeName({ schema }: { schema: Schema }): ReactNode {
  const parts = alternativesOf(schema) ?? schema.allOf?.slice(0, 1);
  if (schema.$ref) {
    return (
      <a href={`#${nameOf(schema.$ref)}`} className="text-accent hover:underline">
        {nameOf(schema.$ref)}
      </a>
    );
  }
  if (parts) {
    return parts.map((part, index) => (
      <Fragment key={JSON.stringify(part)}>
        {index > 0 && " | "}
        <TypeName schema={part} />
      </Fragment>
    ));
  }
  if (schema.items)
    return (
      <>
        list of <TypeName schema={schema.items} />
      </>
    );
  const values = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (values) return values.map((value) => JSON.stringify(value)).join(" | ");
  return [schema.type ?? "any"].flat().join(" | ") + (schema.format ? ` (${schema.format})` : "");
}

/** The fields of an object, or of each object in a union, with those of unnamed inner objects below them. */
export function Fields({ schema }: { schema: Schema }): ReactNode {
  const { properties, required = [], items, additionalProperties, allOf } = schema;
  const variants = (alternativesOf(schema) ?? allOf)?.filter(
    (variant) => variant.properties || (allOf && variant.$ref),
  );
  if (variants) {
    return variants.map((variant) => (
      <div key={JSON.stringify(variant)} className="grid gap-1 not-first:mt-3">
        {variant.$ref ? (
          <p className="text-muted">
            All of <TypeName schema={variant} />, and:
          </p>
        ) : (
          <Prose text={variant.description} />
        )}
        <Fields schema={variant} />
      </div>
    ));
  }
  const inner = items ?? (typeof additionalProperties === "object" ? additionalProperties : undefined);
  if (!properties) return inner && <Fields schema={inner} />;
  return (
    <dl className="divide-y rounded-lg border bg-panel">
      {Object.entries(properties).map(([name, field]) => (
        <div key={name} className="px-3 py-2">
          <dt className="wrap-anywhere font-mono text-muted text-xs leading-5">
            <b className="mr-2 font-semibold text-ink">{name}</b>
            <TypeName schema={field} />
            {required.includes(name) && <span className="ml-2 font-sans text-warn">required</span>}
          </dt>
          <dd className="grid gap-1.5 text-[13px] empty:hidden">
            <Prose text={field.description} />
            <Fields schema={field} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
