import type { ReactNode } from "react";
import { ActionButton, Choice } from "../../../src/console/ui/controls.tsx";
import { Field } from "../../../src/console/ui/form.tsx";
import { Caption } from "../../../src/console/ui/layout.tsx";
import { APPROVALS } from "../../../src/console/work/approvals.ts";
import { order } from "../orders.ts";
import { type Approval, approvalItem, nameOfSite, sitesItem } from "../state.ts";
import { usePaired } from "./server.tsx";
import { useStored } from "./use-browser.ts";

export const useApproval = (): Approval => useStored(approvalItem) ?? approvalItem.fallback;

export function ApprovalChoice(choice: { value: Approval; onChange(chosen: Approval): void }): ReactNode {
  return (
    <Field label="Approval">
      <Choice options={APPROVALS} {...choice} />
    </Field>
  );
}

export function Settings(): ReactNode {
  const { url, name } = usePaired();
  const sites = Object.entries(useStored(sitesItem) ?? {}).sort();
  return (
    <div className="grid grid-cols-1 gap-4">
      <ApprovalChoice value={useApproval()} onChange={(chosen) => approvalItem.setValue(chosen)} />
      <div className="grid grid-cols-1 gap-1">
        <Caption>Sites</Caption>
        {sites.length === 0 && <p className="text-muted">You are asked about every site.</p>}
        {sites.map(([site, rule]) => (
          <div key={site} className="flex items-center gap-2">
            <span className="wrap-anywhere min-w-0 flex-1">{nameOfSite(site)}</span>
            <span className={rule === "always" ? "text-good" : "text-bad"}>
              {rule === "always" ? "Always" : "Never"}
            </span>
            <ActionButton
              look="ghost"
              icon="trash"
              title={`Ask about ${nameOfSite(site)} again`}
              action={() => order({ type: "decide", site })}
            />
          </div>
        ))}
      </div>
      <div className="grid grid-cols-1 justify-items-start gap-1">
        <Caption>Server</Caption>
        <p className="wrap-anywhere">
          <a href={url} target="_blank" rel="noreferrer" className="text-accent hover:underline">
            {url}
          </a>
          , as “{name}”
        </p>
        <ActionButton
          title="Takes back all tabs, and ends this browser's credential"
          action={() => order({ type: "unpair" })}
        >
          Unpair
        </ActionButton>
      </div>
    </div>
  );
}
