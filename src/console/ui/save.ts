const RELEASE_AFTER_MS = 60_000;

/** Hands content to the browser's downloads. Its type is dropped, so that nothing from a page can open as this origin. */
export function saveAs(name: string, content: Blob | string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), RELEASE_AFTER_MS);
}
