import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { createSecureContext, rootCertificates, type SecureContextOptions } from "node:tls";
import { messageOf } from "../base/errors.ts";
import type { ClientCertificate } from "../contract/sessions.ts";
import type { Identity } from "./types.ts";

const PEM_CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

const asPem = (certificate: string | Buffer): string => new X509Certificate(certificate).toString();

/** PEM text as Windows may have saved it, or undefined for a binary file. */
function pemIn(bytes: Buffer): string | undefined {
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8";
  const text = new TextDecoder(encoding).decode(bytes);
  return text.includes("-----BEGIN") ? text : undefined;
}

/** The certificates of a PEM bundle or of a DER file, each as PEM. A bundle often repeats the public ones: those are left out. */
export function readAuthorities(setting: string, path: string): string[] {
  try {
    const bytes = readFileSync(path);
    const certificates = pemIn(bytes)?.match(PEM_CERTIFICATE) ?? [bytes];
    const known = new Set(rootCertificates.map(asPem));
    return certificates.map(asPem).filter((certificate) => !known.has(certificate));
  } catch (error) {
    const cause = `${path}: ${messageOf(error)}`;
    throw new Error(`Wrong settings: ${setting} must name a file of certificates, PEM or DER (${cause}).`);
  }
}

/** Throws if the key cannot be read, or is not the certificate's. */
function identity(domains: string[], keys: SecureContextOptions): Identity {
  createSecureContext(keys);
  return { domains, keys };
}

export function identityOf({ domains, cert, key, pfx, passphrase }: ClientCertificate): Identity {
  return identity(domains, pfx ? { pfx: Buffer.from(pfx, "base64"), passphrase } : { cert, key, passphrase });
}

/** From an entry of CLIENT_CERTS: `host=file`, where the file is PKCS #12, or PEM with both certificate and key. */
export function readIdentity(entry: string, passphrase: string | undefined): Identity {
  const [host = "", path = ""] = entry.split(/\s*=\s*(.*)/);
  try {
    const bytes = readFileSync(path);
    const pem = pemIn(bytes);
    return identity([host], pem ? { cert: pem, key: pem, passphrase } : { pfx: bytes, passphrase });
  } catch (error) {
    const wanted = "a .p12 or .pfx file, or PEM with the certificate and its key, that CLIENT_CERTS_SECRET opens";
    throw new Error(`Wrong settings: CLIENT_CERTS must give each host ${wanted} (${path}: ${messageOf(error)}).`);
  }
}
