import { type ReactNode, useEffect } from "react";
import useSWRImmutable from "swr/immutable";
import { ThemeSwitch } from "../theme.tsx";
import { Brand, Caption, Pending } from "../ui/layout.tsx";
import { EndpointSection, Method } from "./endpoint.tsx";
import { type Endpoint, endpointsByTag, type OpenApi } from "./openapi.ts";
import { Fields, Prose } from "./schema.tsx";

const HEADING = "pt-14 pb-4 font-semibold text-xl tracking-tight";

async function fetchDocument(path: string): Promise<OpenApi> {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`${path} answered ${response.status}.`);
  return response.json();
}

const titleOf = ({ summary, method, path }: Endpoint): ReactNode => (
  <>
    <b className="font-semibold">{summary}</b>
    <span className="block pl-3.5 font-mono text-[13px] text-muted">
      <Method name={method} /> {path}
    </span>
  </>
);

/** Opens the entry that the address names, and goes to it. */
function showLinked(): void {
  const linked = window.document.getElementById(location.hash.slice(1));
  if (linked instanceof HTMLDetailsElement) linked.open = true;
  linked?.scrollIntoView();
}

/** Closed, the entries are the page's index. */
function Entry({ id, title, children }: { id: string; title: ReactNode; children: ReactNode }): ReactNode {
  return (
    <details id={id} className="border-t open:pb-6 max-lg:scroll-mt-12">
      <summary className="wrap-anywhere py-2.5">{title}</summary>
      {children}
    </details>
  );
}

function Pages({ document }: { document: OpenApi }): ReactNode {
  const groups = endpointsByTag(document);
  useEffect(() => {
    // The browser looked for the anchor before there was anything to find.
    showLinked();
    addEventListener("hashchange", showLinked);
    return () => removeEventListener("hashchange", showLinked);
  }, []);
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
      <nav
        aria-label="Index"
        className="sticky top-0 z-10 flex gap-4 overflow-x-auto border-b bg-canvas px-4 py-3 lg:hidden"
      >
        {[...groups.map(([tag]) => tag), "Objects"].map((tag) => (
          <a key={tag} href={`#${tag}`} className="font-medium text-accent">
            {tag}
          </a>
        ))}
      </nav>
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
            <h2 id={tag} className={HEADING}>
              {tag}
            </h2>
            {endpoints.map((endpoint) => (
              <Entry key={endpoint.anchor} id={endpoint.anchor} title={titleOf(endpoint)}>
                <EndpointSection document={document} endpoint={endpoint} />
              </Entry>
            ))}
          </div>
        ))}
        <h2 id="Objects" className={HEADING}>
          Objects
        </h2>
        {Object.entries(document.components.schemas).map(([name, schema]) => (
          <Entry key={name} id={name} title={<b className="font-semibold">{name}</b>}>
            <div className="grid max-w-3xl gap-2">
              <Prose text={schema.description} />
              <Fields schema={schema} />
            </div>
          </Entry>
        ))}
      </main>
    </div>
  );
}

export function Reference(): ReactNode {
  const { data, error } = useSWRImmutable<OpenApi, Error>("/openapi.json", fetchDocument);
  return data ? <Pages document={data} /> : <Pending error={error} />;
}
