export const API_ROOT = "/api/v1";

/** Where a file of a session, a run or an upload is read, by its owner's id. */
export function filePath(ownerId: string, name: string): string {
  if (ownerId.startsWith("file_")) return `${API_ROOT}/files/${ownerId}/content`;
  return `${API_ROOT}/${ownerId.startsWith("ses_") ? "sessions" : "runs"}/${ownerId}/files/${encodeURIComponent(name)}`;
}
