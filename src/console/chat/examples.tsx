import type { ReactNode } from "react";
import type { Health } from "../../contract/health.ts";
import { useGet } from "../api.ts";
import { sampleSite } from "../sample-site.ts";
import { Icon, type IconName } from "../ui/icon.tsx";
import { type Approval, type Draft, EMPTY_DRAFT } from "./draft.ts";

interface Example {
  icon: IconName;
  title: string;
  about: string;
  path: string;
  draft: Partial<Draft>;
  approval?: Approval;
}

const EXAMPLES: Example[] = [
  {
    icon: "pointer",
    title: "Fill in a form",
    about: "Registers a patient, and asks before it submits.",
    path: "/intake",
    draft: {
      task: 'Fill "First name" with "Ana", "Last name" with "Souza", "Date of birth" with "1988-04-12" and "Medical ID" with "00070411", click "Medical information", select "O-" in "Blood type", click "Submit", then wait for "Thank you"',
    },
    approval: "submits",
  },
  {
    icon: "download",
    title: "Sign in and download",
    about: "Fetches an invoice, with the password kept secret.",
    path: "/login",
    draft: {
      task: 'Fill "Email" with "ana@example.com", fill "Password" with {{password}}, click "Sign in", then download "Download" near "INV-2050"',
      values: { password: { text: "alder-street-42", secret: true } },
    },
  },
  {
    icon: "table",
    title: "Read a table",
    about: "Turns a page of prices into Markdown.",
    path: "/medicines",
    draft: { task: 'Click "Next", then read the table' },
  },
];

export function Examples({ onPick }: { onPick(draft: Draft, approval?: Approval): void }): ReactNode {
  const site = sampleSite();
  const { data: health } = useGet<Health>("/health");
  return (
    <div className="my-auto grid gap-2 py-4">
      <h2 className="font-semibold text-xl tracking-tight">What needs doing?</h2>
      <p className="mb-2 text-muted">
        Describe a task in plain language. {site && "These examples use a sample site, and need no model."}
      </p>
      {site &&
        EXAMPLES.map(({ icon, title, about, path, draft, approval }) => (
          <button
            key={title}
            type="button"
            className="flex items-center gap-3 rounded-xl border bg-panel p-3 text-left shadow-xs hover:border-accent"
            onClick={() => onPick({ ...EMPTY_DRAFT, ...draft, url: site + path }, approval)}
          >
            <span className="rounded-lg bg-accent/10 p-2 text-accent">
              <Icon name={icon} />
            </span>
            <span>
              <span className="block font-medium">{title}</span>
              <span className="text-[13px] text-muted">{about}</span>
            </span>
          </button>
        ))}
      {health?.models.length === 0 && (
        <p className="mt-2 text-muted text-xs leading-5">
          This server has no model, so it takes only literal steps like these. For any other task, show it once in
          Teach, or set GEMINI_API_KEY, GROQ_API_KEY or OPENAI_BASE_URL in its .env.
        </p>
      )}
    </div>
  );
}
