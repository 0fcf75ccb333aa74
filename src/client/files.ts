import type { FileInfo } from "../contract/actions.ts";
import type { Upload } from "../contract/files.ts";
import type { CallOptions, CreateOptions, Transport } from "./transport.ts";

export interface FilesApi {
  /** Stores a file whose `id` can go in a run's `files`. */
  upload(file: File, options?: CreateOptions): Promise<Upload>;
  /** The content of a file that a run or an action gave. */
  download(file: Pick<FileInfo, "url">, options?: CallOptions): Promise<Blob>;
}

export function filesApi(transport: Transport): FilesApi {
  return {
    upload: (file, options) => transport.create(`/files?name=${encodeURIComponent(file.name)}`, file, options),
    download: ({ url }, options) => transport.blob(url, options),
  };
}
