import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import { INTAKE_TASK, samplePatient } from "../../client/samples.ts";
import { useApi } from "../api.ts";
import { startUrl } from "../chat/draft.ts";
import { sampleSite } from "../sample-site.ts";
import { Button, Field, Form, Input, Select, TextArea, textOf } from "../ui/controls.tsx";
import { DropZone } from "../ui/drop-zone.tsx";
import { Card, View } from "../ui/layout.tsx";

const SAMPLE_ROWS = 20;
const DATE_ORDERS = ["dmy", "mdy"] as const;

function sampleFile(): File {
  const patients = Array.from({ length: SAMPLE_ROWS }, (_, index) => samplePatient(index));
  const rows = [Object.keys(samplePatient(0)), ...patients.map(Object.values)];
  return new File([rows.map((cells) => cells.join("\t")).join("\n")], "patients.tsv");
}

export function NewJob(): ReactNode {
  const { legwork } = useApi();
  const [, navigate] = useLocation();
  const [itemsFile, setItemsFile] = useState<File>();
  const [task, setTask] = useState("");
  const [url, setUrl] = useState("");
  const site = sampleSite();

  async function start(form: FormData): Promise<void> {
    if (!itemsFile) throw new Error("Choose a file of rows first.");
    const concurrency = Number(textOf(form, "concurrency"));
    const dateOrder = DATE_ORDERS.find((order) => order === form.get("dateOrder"));
    const { id } = await legwork.jobs.create({ task, url: startUrl(url), concurrency, dateOrder, itemsFile });
    navigate(`/jobs/${id}`);
  }

  function fillSample(): void {
    setItemsFile(sampleFile());
    setTask(INTAKE_TASK);
    setUrl(`${site}/intake`);
  }

  const sample = site && <Button onClick={fillSample}>Use a sample</Button>;
  return (
    <View
      title="New job"
      lead="One task for each row of a file. The first row learns it, and the rest replay."
      actions={sample}
    >
      <Card className="p-5">
        <Form submit="Start job" onSubmit={start} onCancel={() => navigate("/jobs")}>
          <DropZone label="a file of rows" hint="CSV, TSV, JSON or JSON Lines" file={itemsFile} onFile={setItemsFile} />
          <Field
            label="Task"
            hint="Write {{column}} for a row's value. Columns that you do not name are given to the model as data."
          >
            <TextArea
              required
              rows={4}
              value={task}
              onChange={(event) => setTask(event.target.value)}
              placeholder="Register {{name}} as a new patient"
            />
          </Field>
          <div className="grid gap-4 md:grid-cols-[1fr_9rem_13rem]">
            <Field label="Start address">
              <Input value={url} onChange={(event) => setUrl(event.target.value)} placeholder="https://" />
            </Field>
            <Field label="Rows at once">
              <Input name="concurrency" type="number" required min={1} max={32} defaultValue={4} />
            </Field>
            <Field label="Dates like 03/04/2026">
              <Select name="dateOrder">
                <option value="">Leave as they are</option>
                <option value="dmy">Day first</option>
                <option value="mdy">Month first</option>
              </Select>
            </Field>
          </div>
        </Form>
      </Card>
    </View>
  );
}
