import { ROOT_CONTEXT, type Span, SpanKind, SpanStatusCode, type Tracer, trace } from "@opentelemetry/api";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { BatchSpanProcessor, type SpanExporter, TracerProvider } from "@opentelemetry/sdk-trace";
import { within } from "../../base/deadline.ts";
import type { Log } from "../../base/log.ts";
import type { Failure } from "../../contract/errors.ts";
import type { RunRow } from "../../store/runs.ts";
import type { RunTrace, Traces } from "./types.ts";

const SEND_EVERY_MS = 1000;
const GOODBYE_MS = 3000;

/** Only the code: a message may quote a page. */
function markFailed(span: Span, failure: Failure | null): void {
  if (failure)
    span.setStatus({ code: SpanStatusCode.ERROR, message: failure.code }).setAttribute("error.type", failure.code);
}

/** Spans hold ids, kinds, counts and times. No task, var, address or text of a page leaves this way. */
function traceRun(tracer: Tracer, row: RunRow): RunTrace {
  let run: Span | undefined;
  const steps = new Map<number, Span>();

  function root(): Span {
    const attributes = {
      "legwork.run.id": row.id,
      "legwork.tenant.id": row.tenantId,
      "legwork.job.id": row.jobId ?? undefined,
      "legwork.session.id": row.sessionId ?? undefined,
    };
    run ??= tracer.startSpan("run", { root: true, startTime: new Date(row.createdAt), attributes });
    return run;
  }

  return {
    event({ event, data }) {
      if (event === "run.started") root().addEvent("started");
      if (event === "step.started") {
        const attributes = { "legwork.step.index": data.index, "legwork.step.action": data.action.type };
        steps.set(
          data.index,
          tracer.startSpan(`step ${data.action.type}`, { attributes }, trace.setSpan(ROOT_CONTEXT, root())),
        );
      }
      if (event === "step.finished") {
        const step = steps.get(data.index);
        if (step && !data.result.ok) markFailed(step, data.result.error);
        step?.end();
        steps.delete(data.index);
      }
      if (event === "run.finished") {
        for (const step of steps.values()) step.end();
        markFailed(root(), data.error);
        const outcome = {
          "legwork.run.status": data.status,
          "legwork.run.via": data.via ?? undefined,
          "legwork.run.committed": data.committed,
        };
        root().setAttributes(outcome).end();
      }
    },
    modelCall({ provider, model, purpose, inputTokens, outputTokens, durationMs }) {
      const attributes = {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": provider,
        "gen_ai.request.model": model,
        "gen_ai.usage.input_tokens": inputTokens,
        "gen_ai.usage.output_tokens": outputTokens,
        "legwork.model.purpose": purpose,
      };
      const parent = trace.setSpan(ROOT_CONTEXT, [...steps.values()].at(-1) ?? root());
      const startTime = new Date(Date.now() - durationMs);
      tracer.startSpan(`chat ${model}`, { kind: SpanKind.CLIENT, startTime, attributes }, parent).end();
    },
  };
}

/** The SDK would drop spans without a word. One line is logged for each outage. */
function withWarnings(exporter: SpanExporter, log: Log): SpanExporter {
  let isFailing = false;
  return {
    export: (spans, done) =>
      exporter.export(spans, (result) => {
        if (result.error && !isFailing)
          log.warn(`Traces cannot be sent (${result.error.message}). Check OTEL_EXPORTER_OTLP_ENDPOINT.`);
        isFailing = result.error !== undefined;
        done(result);
      }),
    shutdown: () => exporter.shutdown(),
  };
}

export function exportTraces(url: string, serviceName: string, log: Log): Traces {
  const exporter = withWarnings(new OTLPTraceExporter({ url }), log);
  const provider = new TracerProvider({
    resource: resourceFromAttributes({ "service.name": serviceName }),
    spanProcessors: [new BatchSpanProcessor({ exporter, scheduledDelayMillis: SEND_EVERY_MS })],
  });
  const tracer = provider.getTracer("legwork");
  return {
    of: (row) => traceRun(tracer, row),
    [Symbol.asyncDispose]: () =>
      within(
        GOODBYE_MS,
        provider.shutdown().catch(() => {}),
        () => {},
      ),
  };
}
