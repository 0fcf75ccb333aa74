import type { OpenedFile } from "../runs/files/files.ts";
import type { Exchange } from "./env.ts";

/** Pages choose these names and bytes, so a browser must save the file and never show it on this origin. */
export function sendAttachment(c: Exchange, { name, type, content }: Omit<OpenedFile, "size">): Response {
  const plain = name.replace(/[^\w .()-]/g, "_");
  const encoded = encodeURIComponent(name).replace(/['()*]/g, (sign) => `%${sign.charCodeAt(0).toString(16)}`);
  const { headers } = c.newResponse(null, 200, {
    "Content-Type": type,
    "Content-Disposition": `attachment; filename="${plain}"; filename*=UTF-8''${encoded}`,
    "Content-Security-Policy": "sandbox; default-src 'none'",
    "X-Content-Type-Options": "nosniff",
  });
  return new Response(content, { headers });
}
