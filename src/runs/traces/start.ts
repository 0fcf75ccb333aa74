import type { Log } from "../../base/log.ts";
import type { Settings } from "../../base/settings.ts";
import type { Traces } from "./types.ts";

/** Undefined unless an endpoint is set, and then OpenTelemetry is not even loaded. */
export async function startTraces(settings: Settings, log: Log): Promise<Traces | undefined> {
  const base = settings.OTEL_EXPORTER_OTLP_ENDPOINT?.replace(/\/+$/, "");
  const url = settings.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT ?? (base && `${base}/v1/traces`);
  return url ? (await import("./otlp.ts")).exportTraces(url, settings.OTEL_SERVICE_NAME, log) : undefined;
}
