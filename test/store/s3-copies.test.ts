import { expect, test } from "bun:test";
import { mkdirSync, mkdtempDisposableSync, readdirSync, utimesSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readSettings } from "../../src/base/settings.ts";
import { createS3Blobs } from "../../src/store/s3-blobs.ts";

test("opening the file store removes old local copies, and leaves those that a server may be using", () => {
  using data = mkdtempDisposableSync(join(tmpdir(), "legwork-copies-"));
  const copies = join(data.path, "copies");
  for (const name of ["old", "new"]) mkdirSync(join(copies, name), { recursive: true });
  utimesSync(join(copies, "old"), 1, 1);
  const bucket = { BUCKET_NAME: "files", AWS_ACCESS_KEY_ID: "id", AWS_SECRET_ACCESS_KEY: "key" };
  createS3Blobs(readSettings({ DATA_DIR: data.path, AWS_ENDPOINT_URL_S3: "http://127.0.0.1", ...bucket }, {}));
  expect(readdirSync(copies)).toEqual(["new"]);
});
