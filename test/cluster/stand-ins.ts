import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { S3Client } from "bun";
import { programs } from "../support/programs.ts";
import { freePort, until } from "../support/server.ts";

/** Does what fly.io's proxy does with `fly-replay`. Requests go first to the machine named `entry`. */
export function startReplayProxy(origins: Record<string, string>, entry: string) {
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    async fetch(request) {
      const { pathname, search } = new URL(request.url);
      const body = request.body && (await request.bytes());
      const send = (machine: string, more = {}) =>
        fetch(origins[machine] + pathname + search, {
          method: request.method,
          body,
          headers: { ...request.headers.toJSON(), ...more },
        });
      const answer = await send(entry);
      const target = answer.headers.get("fly-replay")?.match(/instance=([\w-]+)/)?.[1];
      if (!target) return answer;
      return send(target, { "fly-replay-src": `instance=${entry}` }).catch(() =>
        send(entry, { "fly-replay-failed": "reason=no_candidate" }),
      );
    },
  });
  return { origin: server.url.origin, [Symbol.asyncDispose]: () => server.stop(true) };
}

/** SeaweedFS as an S3 server with one bucket. Returns the settings that point at it. */
export async function startS3(folder: string) {
  mkdirSync(folder);
  const credentials = { accessKey: "legwork", secretKey: "a-test-secret" };
  const config = join(folder, "s3.json");
  writeFileSync(
    config,
    JSON.stringify({ identities: [{ name: "test", credentials: [credentials], actions: ["Admin"] }] }),
  );
  const port = freePort();
  const ports = ["master", "volume", "filer"].flatMap((part) => [
    `-${part}.port=${freePort()}`,
    `-${part}.port.grpc=${freePort()}`,
  ]);
  const child = Bun.spawn(
    [
      programs.seaweedfs!,
      "server",
      `-dir=${folder}`,
      "-ip=127.0.0.1",
      "-ip.bind=127.0.0.1",
      ...ports,
      "-master.volumeSizeLimitMB=16",
      "-master.telemetry=false",
      "-s3",
      "-s3.port.iceberg=0",
      `-s3.port=${port}`,
      `-s3.port.grpc=${freePort()}`,
      `-s3.config=${config}`,
    ],
    { cwd: folder, stdout: "ignore", stderr: "ignore" },
  );
  const endpoint = `http://127.0.0.1:${port}`;
  const bucket = new S3Client({
    endpoint,
    bucket: "legwork",
    accessKeyId: credentials.accessKey,
    secretAccessKey: credentials.secretKey,
  });
  return {
    env: {
      BUCKET_NAME: "legwork",
      AWS_ENDPOINT_URL_S3: endpoint,
      AWS_ACCESS_KEY_ID: credentials.accessKey,
      AWS_SECRET_ACCESS_KEY: credentials.secretKey,
    },
    /** An administrator's first write makes the bucket. */
    ready: () => until(() => bucket.write("probe", "x").catch(() => false), 90_000),
    count: async () => (await bucket.list({ prefix: "files/" })).contents?.length ?? 0,
    async [Symbol.asyncDispose]() {
      child.kill("SIGKILL");
      await child.exited;
    },
  };
}
