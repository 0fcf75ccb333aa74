import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { useApi } from "../api.ts";
import { once } from "../once.ts";
import { Form } from "../ui/form.tsx";
import { Card, View } from "../ui/layout.tsx";
import type { FormStart } from "../work/prefilled.tsx";
import { useWork } from "../work/use-work.ts";
import { fieldsOf } from "../work/work-draft.ts";
import { WorkFields } from "../work/work-fields.tsx";

export function NewRun({ name, initial }: FormStart): ReactNode {
  const { legwork } = useApi();
  const [, navigate] = useLocation();
  const { work, drop } = useWork(`run ${name}`, initial);

  async function start(): Promise<void> {
    const request = { screenshots: "all", ...fieldsOf(work.draft, false) } as const;
    const { id } = await once("run", (options) => legwork.runs.create(request, options));
    drop();
    navigate(`/runs/${id}`);
  }

  function cancel(): void {
    drop();
    history.back();
  }

  return (
    <View title="Run once" lead="In a browser of its own." narrow>
      <Card className="p-4 md:p-5">
        <Form submit="Run" onSubmit={start} onCancel={cancel}>
          <WorkFields {...work} hasRows={false} />
        </Form>
      </Card>
    </View>
  );
}
