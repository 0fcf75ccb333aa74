// In a browser on another machine, a file that the page makes must be read from the page, which often drops it at once.
import { KEPT_FILES } from "./channel.ts";
import { wrap } from "./wrap.ts";

const KEPT_MS = 60_000;

function keepFiles(): void {
  const blobs = new Map<unknown, Blob>();
  let latestName = "";
  wrap(URL, "createObjectURL", (call, [content]) => {
    const url = call();
    if (content instanceof Blob) blobs.set(url, content);
    return url;
  });
  wrap(URL, "revokeObjectURL", (call, [url]) => {
    setTimeout(() => blobs.delete(url), KEPT_MS);
    return call();
  });
  navigation.addEventListener("navigate", ({ downloadRequest }) => {
    latestName = downloadRequest ?? "";
  });
  const kept = {
    blobAt: async (url: string): Promise<Blob> => blobs.get(url) ?? (await fetch(url)).blob(),
    /** What the latest link with a `download` attribute calls its file. */
    latestName: (): string => latestName,
  };
  Object.defineProperty(window, Symbol.for(KEPT_FILES), { value: kept });
}

if (!(Symbol.for(KEPT_FILES) in window)) keepFiles();
