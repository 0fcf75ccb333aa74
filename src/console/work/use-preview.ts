import { useEffect, useRef, useState } from "react";
import type { JobFields, JobPreview } from "../../contract/jobs.ts";
import { useApi } from "../api.ts";
import { asError } from "../ui/use-attempt.ts";
import { valueNamed } from "./values.ts";
import { fieldsOf, fileFieldsOf, typedNames, type WorkDraft } from "./work-draft.ts";

const TYPING_PAUSE_MS = 300;

export interface Reading {
  preview?: JobPreview;
  error?: Error;
}

/** The form may be half filled in, and no password need travel before the job starts. */
function previewFields(draft: WorkDraft): JobFields {
  const standIns = typedNames(draft, true).map((name) => {
    const { secret, text } = valueNamed(draft.values, name);
    return [name, { secret, text: secret ? "(a secret)" : text, blank: true, sites: "example.invalid" }];
  });
  const values = Object.fromEntries(standIns);
  try {
    return fieldsOf({ ...draft, values, signsIn: false, webhook: "" }, true);
  } catch {
    return fileFieldsOf(draft);
  }
}

/** How the server reads the form's file. It asks one question at a time, since a large file takes seconds. */
export function usePreview(draft: WorkDraft, hasRows: boolean): Reading {
  const { jobs } = useApi().legwork;
  const [reading, setReading] = useState<Reading & { file?: File }>({});
  const underWay = useRef<Promise<unknown>>(undefined);
  const file = hasRows ? draft.file : undefined;
  const fields = JSON.stringify(previewFields(draft));
  useEffect(() => {
    if (!file) return;
    let isLatest = true;
    async function ask(itemsFile: File): Promise<void> {
      await underWay.current;
      if (!isLatest) return;
      underWay.current = jobs.preview({ ...JSON.parse(fields), itemsFile }).then(
        (preview) => isLatest && setReading({ file, preview }),
        (thrown: unknown) =>
          isLatest && setReading((before) => ({ ...(before.file === file && before), file, error: asError(thrown) })),
      );
    }
    const timer = setTimeout(ask, TYPING_PAUSE_MS, file);
    return () => {
      isLatest = false;
      clearTimeout(timer);
    };
  }, [jobs, file, fields]);
  return file && reading.file === file ? { preview: reading.preview, error: reading.error } : {};
}
