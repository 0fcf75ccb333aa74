import { type ReactNode, useEffect } from "react";
import useSWRImmutable from "swr/immutable";
import { ThemeSwitch } from "../theme.tsx";
import { Brand, Caption, Pending } from "../ui/layout.tsx";
import { EndpointSection, Method } from "./endpoint.tsx";
import { endpointsByTag, type OpenApi } from "./openapi.ts";
import { Fields, Prose } from "./schema.tsx";

const HEADING = "pt-10 pb-4 font-semibold text-xl tracking-tight";

async function fetchDocument(path: string): Promise<OpenApi> {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`${path} answered ${response.status}.`);
  return response.json();
}

function Pages({ document }: { document: OpenApi }): ReactNode {
  const groups = endpointsByTag(document);
  // The browser looked for the anchor before there was anything to find.
  useEffect(() => void window.document.getElementById(location.hash.slice(1))?.scrollIntoView(), []);
  return (
    <div className="lg:flex">
      <header className="grid shrink-0 content-start gap-5 p-4 max-lg:border-b lg:sticky lg:top-0 lg:h-dvh lg:w-72 lg:overflow-y-auto lg:border-r">
        <div className="flex items-center justify-between">
          <a href="/" title="Open the console">
            <Brand />
          </a>
          <ThemeSwitch />
        </div>
        {groups.map(([tag, endpoints]) => (
          <nav key={tag} aria-label={tag} className="grid gap-1.5 max-lg:hidden">
            <Caption>{tag}</Caption>
            {endpoints.map(({ anchor, method, summary }) => (
              <a key={anchor} href={`#${anchor}`} className="grid grid-cols-[2.9rem_1fr] text-[13px] hover:text-accent">
                <span className="text-[10px] leading-5">
                  <Method name={method} />
                </span>
                {summary}
              </a>
            ))}
          </nav>
        ))}
      </header>
      <main className="mx-auto min-w-0 max-w-6xl flex-1 p-4 lg:p-10">
        <h1 className="mb-3 font-semibold text-3xl tracking-tight">API reference</h1>
        <div className="grid max-w-3xl gap-3">
          <Prose text={document.info.description} />
          <a href="/openapi.json" className="w-fit text-accent hover:underline">
            openapi.json, version {document.info.version}
          </a>
        </div>
        {groups.map(([tag, endpoints]) => (
          <div key={tag}>
            <h2 className={HEADING}>{tag}</h2>
            {endpoints.map((endpoint) => (
              <EndpointSection key={endpoint.anchor} document={document} endpoint={endpoint} />
            ))}
          </div>
        ))}
        <h2 className={HEADING}>Objects</h2>
        {Object.entries(document.components.schemas).map(([name, schema]) => (
          <section key={name} id={name} className="grid max-w-3xl gap-2 py-5">
            <h3 className="font-semibold text-base">{name}</h3>
            <Prose text={schema.description} />
            <Fields schema={schema} />
          </section>
        ))}
      </main>
    </div>
  );
}

export function Reference(): ReactNode {
  const { data, error } = useSWRImmutable<OpenApi, Error>("/openapi.json", fetchDocument);
  return data ? <Pages document={data} /> : <Pending error={error} />;
}
