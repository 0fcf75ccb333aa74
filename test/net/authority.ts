import { readFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../support/browser.ts";

/** A private certificate authority, made with openssl. */
export async function makeAuthority(name: string) {
  const folder = scratchFolder();
  async function make(subject: string, ...options: string[]) {
    const [keyFile, certFile] = ["key", "crt"].map((ending) => join(folder, `${subject}.${ending}`));
    await Bun.$`openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=${subject} -keyout ${keyFile} -out ${certFile} ${options}`.quiet();
    return { keyFile, certFile, pem: { key: readFileSync(keyFile, "utf8"), cert: readFileSync(certFile, "utf8") } };
  }
  const root = await make(name);
  const signed = ["-CA", root.certFile, "-CAkey", root.keyFile, "-addext", "basicConstraints=CA:FALSE"];
  const issue = (...hosts: string[]) =>
    make(hosts[0], ...signed, "-addext", `subjectAltName=${hosts.map((host) => `DNS:${host}`)}`);
  return { ...root, folder, issue };
}
