import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { INTAKE_TASK, samplePatient } from "../../client/samples.ts";
import { useApi } from "../api.ts";
import { keep } from "../kept.ts";
import { once } from "../once.ts";
import { sampleSite } from "../sample-site.ts";
import { Button } from "../ui/controls.tsx";
import { Form } from "../ui/form.tsx";
import { Card, View } from "../ui/layout.tsx";
import { FieldError } from "../ui/problems.ts";
import type { FormStart } from "../work/prefilled.tsx";
import { useWork, WORK_KEEPING } from "../work/use-work.ts";
import { EMPTY_WORK, fieldsOf } from "../work/work-draft.ts";
import { WorkFields } from "../work/work-fields.tsx";

const SAMPLE_ROWS = 20;

function sampleFile(): File {
  const patients = Array.from({ length: SAMPLE_ROWS }, (_, index) => samplePatient(index));
  const rows = [Object.keys(samplePatient(0)), ...patients.map(Object.values)];
  return new File([rows.map((cells) => cells.join("\t")).join("\n")], "patients.tsv");
}

export function NewJob({ name = "new", initial = EMPTY_WORK }: Partial<FormStart>): ReactNode {
  const { legwork } = useApi();
  const [, navigate] = useLocation();
  const { work, drop } = useWork(`job ${name}`, initial);
  const { draft } = work;
  const site = sampleSite();

  function leave(path: string): void {
    drop();
    navigate(path);
  }

  async function start(): Promise<void> {
    const itemsFile = draft.file;
    if (!itemsFile) throw new FieldError("items", "Choose a file of rows first.");
    const input = { ...fieldsOf(draft, true), itemsFile };
    const { id } = await once("job", (options) => legwork.jobs.create(input, options));
    // What follows a dry run is the same file in earnest. Any other job is run again with a new one.
    const next = draft.dryRun ? { dryRun: false } : { file: undefined, resend: false };
    keep(`job ${id}`, { ...draft, ...next }, WORK_KEEPING);
    leave(`/jobs/${id}`);
  }

  const sample = site && initial === EMPTY_WORK && (
    <Button
      onClick={() => work.onChange({ ...EMPTY_WORK, file: sampleFile(), task: INTAKE_TASK, url: `${site}/intake` })}
    >
      Use a sample
    </Button>
  );
  return (
    <View title="New job" lead="One task for each row of a file." actions={sample} narrow>
      <Card className="p-4 md:p-5">
        <Form submit={draft.dryRun ? "Start dry run" : "Start job"} onSubmit={start} onCancel={() => leave("/jobs")}>
          <WorkFields {...work} hasRows />
        </Form>
      </Card>
    </View>
  );
}
