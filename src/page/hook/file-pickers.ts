// The File System Access pickers open dialogs that the protocol cannot answer. These stand-ins use a file input and a
// download, which it can.
import { wrap } from "./wrap.ts";

type Chunk = BlobPart | { type: "write" | "seek" | "truncate"; data?: BlobPart; position?: number; size?: number };

const KEPT_MS = 60_000;

function download(file: File): void {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: file.name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEPT_MS);
}

function writable(start: Blob, onClose: (content: Blob) => void): WritableStream<Chunk> {
  let content = start;
  let position = 0;
  const resized = (size: number): Blob =>
    new Blob([content.slice(0, size), new Uint8Array(Math.max(0, size - content.size))]);

  async function write(chunk: Chunk): Promise<void> {
    const isCommand = typeof chunk === "object" && "type" in chunk && !(chunk instanceof Blob);
    const command = isCommand ? chunk : { type: "write", data: chunk };
    if ("size" in command && command.type === "truncate") {
      content = resized(command.size ?? 0);
      position = Math.min(position, content.size);
      return;
    }
    if ("position" in command) position = command.position ?? position;
    const data = new Blob(command.data === undefined ? [] : [command.data]);
    if (data.size > 0) content = new Blob([resized(position), data, content.slice(position + data.size)]);
    position += data.size;
  }

  const close = async (): Promise<void> => onClose(content);
  return Object.assign(new WritableStream<Chunk>({ write, close }), {
    write,
    close,
    seek: (to: number) => write({ type: "seek", position: to }),
    truncate: (size: number) => write({ type: "truncate", size }),
  });
}

/** Whatever is written to it is downloaded. */
function handleFor(first: File): object {
  let file = first;
  const save = (content: Blob): void => {
    file = new File([content], file.name, { type: file.type });
    download(file);
  };
  const granted = async (): Promise<PermissionState> => "granted";
  const handle = {
    kind: "file",
    name: file.name,
    getFile: async () => file,
    createWritable: async ({ keepExistingData = false } = {}) => writable(keepExistingData ? file : new Blob(), save),
    isSameEntry: async (other: unknown): Promise<boolean> => other === handle,
    queryPermission: granted,
    requestPermission: granted,
  };
  return Object.setPrototypeOf(handle, FileSystemFileHandle.prototype);
}

function chooseFiles(multiple: boolean): Promise<object[]> {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple });
  return new Promise((resolve, reject) => {
    input.onchange = () => resolve([...(input.files ?? [])].map(handleFor));
    input.oncancel = () => reject(new DOMException("The user aborted a request.", "AbortError"));
    input.click();
  });
}

export function standInForFilePickers(): void {
  wrap(window, "showOpenFilePicker", (_, [options]) => chooseFiles(Boolean(Object(options).multiple)));
  wrap(window, "showSaveFilePicker", async (_, [options]) => {
    const { suggestedName, types } = Object(options);
    const [ending = ""] = Object.values(Object(types?.[0]?.accept)).flat();
    return handleFor(new File([], suggestedName || `download${ending}`));
  });
}
