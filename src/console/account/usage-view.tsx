import type { ReactNode } from "react";
import { plural } from "../../client/describe.ts";
import type { UsageReport } from "../../contract/tenants.ts";
import { describeCost } from "../admin/amounts.ts";
import { UsageByKey } from "../admin/usage-by-key.tsx";
import { useIsOperator } from "../admin/use-operator.ts";
import { useGet } from "../api.ts";
import { Caption, Card, Empty, Pending, Stats, View } from "../ui/layout.tsx";
import { type Column, Table } from "../ui/table.tsx";

type Row = UsageReport["data"][number];

const DAYS = 30;
const DAY_MS = 86_400_000;

const COLUMNS: Column<Row>[] = [
  { title: "Day (UTC)", cell: (row) => row.day },
  { title: "Model", kind: "main", cell: (row) => `${row.provider} · ${row.model}` },
  { title: "Calls", cell: (row) => row.modelCalls.toLocaleString() },
  { title: "Input tokens", kind: "extra", cell: (row) => row.inputTokens.toLocaleString() },
  { title: "Output tokens", kind: "extra", cell: (row) => row.outputTokens.toLocaleString() },
];
const COST: Column<Row> = { title: "Cost", cell: (row) => describeCost(row.cost) };

function TokensByDay({ rows }: { rows: Row[] }): ReactNode {
  const days = Array.from({ length: DAYS }, (_, index) => {
    const day = new Date(Date.now() - (DAYS - 1 - index) * DAY_MS).toISOString().slice(0, 10);
    const tokens = rows.reduce((sum, row) => (row.day === day ? sum + row.inputTokens + row.outputTokens : sum), 0);
    return { day, tokens };
  });
  const most = Math.max(1, ...days.map(({ tokens }) => tokens));
  return (
    <Card className="grid gap-2 p-4">
      <Caption>Tokens a day, at most {most.toLocaleString()}</Caption>
      <div className="flex h-28 items-end gap-1">
        {days.map(({ day, tokens }) => (
          <div
            key={day}
            title={`${day}: ${plural(tokens, "token")}`}
            className={`min-h-0.5 flex-1 rounded-t-sm ${tokens ? "bg-accent" : "bg-line"}`}
            style={{ height: `${(100 * tokens) / most}%` }}
          />
        ))}
      </div>
      <p className="flex justify-between text-muted text-xs">
        <span>{days[0]?.day}</span> <span>Today</span>
      </p>
    </Card>
  );
}

export function UsageView(): ReactNode {
  const { data: report, error } = useGet<UsageReport>("/usage");
  const isOperator = useIsOperator();
  if (!report) return <Pending error={error} />;
  const { modelCalls, inputTokens, outputTokens, cost } = report.total;
  const stats = {
    "Model calls": modelCalls.toLocaleString(),
    "Input tokens": inputTokens.toLocaleString(),
    "Output tokens": outputTokens.toLocaleString(),
    ...(cost !== undefined && { Cost: describeCost(cost) }),
  };
  const empty = (
    <Empty icon="chart" title="No model calls">
      Literal tasks and replayed recipes cost none.
    </Empty>
  );
  return (
    <View title="Usage" lead={`What this key's runs asked of models in the last ${DAYS} days.`}>
      <Stats stats={stats} />
      {report.data.length > 0 && <TokensByDay rows={report.data} />}
      <Table
        list={{ items: report.data, error }}
        keyOf={(row) => `${row.day} ${row.provider} ${row.model}`}
        columns={cost === undefined ? COLUMNS : [...COLUMNS, COST]}
        empty={empty}
      />
      {isOperator && <UsageByKey />}
    </View>
  );
}
