import { LegworkError, messageOf } from "../../base/errors.ts";

const MAX_PAGES = 500;

export async function isPdf(path: string): Promise<boolean> {
  return (await Bun.file(path).slice(0, 1024).text()).includes("%PDF-");
}

export async function pdfText(path: string): Promise<string> {
  const { getDocumentProxy } = await import("unpdf");
  try {
    const pdf = await getDocumentProxy(await Bun.file(path).bytes(), { verbosity: 0 });
    const pages: string[] = [];
    for (let number = 1; number <= Math.min(pdf.numPages, MAX_PAGES); number++) {
      const { items } = await (await pdf.getPage(number)).getTextContent();
      pages.push(
        items
          .map((item) => ("str" in item ? item.str + (item.hasEOL ? "\n" : "") : ""))
          .join("")
          .trim(),
      );
      // Parsing runs on the server's own thread, so other work gets a turn between pages.
      await Bun.sleep(0);
    }
    if (pdf.numPages > MAX_PAGES) pages.push(`… cut: only ${MAX_PAGES} of ${pdf.numPages} pages are read.`);
    await pdf.loadingTask.destroy();
    return pages.join("\n\n").trim() || "(This PDF holds no text; it may be a scan.)";
  } catch (error) {
    throw new LegworkError("navigation_failed", `The PDF cannot be read: ${messageOf(error)}`);
  }
}
