import type { RunRequest, RunSettings } from "../../contract/runs.ts";
import { hostsOf, startUrl } from "../work/address.ts";
import { placeholdersIn } from "../work/placeholders.ts";
import { emptied, type Values, valuesFrom, varsAndSecrets, withoutSecrets } from "../work/values.ts";

/** A task as it stands in the composer. */
export interface Draft {
  task: string;
  url: string;
  values: Values;
}

export type Approval = NonNullable<RunRequest["approve"]>;

export const EMPTY_DRAFT: Draft = { task: "", url: "", values: {} };

export const namesIn = ({ task, url }: Draft): string[] => placeholdersIn(task, url);

export const storableDraft = (draft: Draft): Draft => ({ ...draft, values: withoutSecrets(draft.values) });

/** The composer once this has been sent: empty, but what was locked stays so. */
export const afterSending = ({ url, values }: Draft): Draft => ({
  ...EMPTY_DRAFT,
  values: emptied(values, hostsOf(url)),
});

export function draftOf({ task = "", url = "", ...settings }: RunSettings): Draft {
  return { task, url, values: valuesFrom(settings, placeholdersIn(task, url)) };
}

export function requestOf(draft: Draft, approve: Approval): RunRequest {
  const given = varsAndSecrets(namesIn(draft), draft.values, () => hostsOf(draft.url));
  return { task: draft.task.trim(), url: startUrl(draft.url), approve, screenshots: "all", ...given };
}
