import { expect, test } from "bun:test";
import { join } from "node:path";
import { sharedChrome } from "../support/browser.ts";

const openTabs = sharedChrome();
const PAGE = `<script src="/quill.js"></script><div id="letter"></div>
  <script>new Quill("#letter").root.ariaLabel = "Letter"</script>`;

test("an editor that loses the line breaks of inserted text gets it as a paste", async () => {
  await using site = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    routes: {
      "/": new Response(PAGE, { headers: { "content-type": "text/html; charset=utf-8" } }),
      "/quill.js": () => new Response(Bun.file(join(import.meta.dir, "../../node_modules/quill/dist/quill.js"))),
    },
  });
  await using page = await openTabs();
  const [target, value] = [{ name: "Letter" }, "Dear <b>Bo</b>,\n\n- one\n- two"];
  await page.must({ type: "goto", url: site.url.href }, { type: "fill", target, value });
  expect((await page.must({ type: "read", target })).text).toBe(value);
});
