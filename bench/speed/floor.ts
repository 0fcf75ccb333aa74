import { type Contender, startChrome } from "./contender.ts";

const BARE_WALK = `{
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  let text = "";
  while (walker.nextNode()) if (walker.currentNode.data.trim() && walker.currentNode.parentElement.checkVisibility()) text += walker.currentNode.data + " ";
  for (const control of document.querySelectorAll("input,button")) {
    const box = control.getBoundingClientRect();
    text += "\\n" + (control.name || control.textContent) + "@" + (box.x + 5) + "," + (box.y + 5) + " " + control.value;
  }
  text;
}`;

/** Bare CDP, which finds nothing, checks nothing and waits for nothing. A ref is a point. */
export async function floor(): Promise<Contender> {
  const chrome = await startChrome(true);
  const page = await chrome.newPage();
  const cdp = await page.createCDPSession();
  const evaluate = async (expression: string): Promise<string> =>
    (await cdp.send("Runtime.evaluate", { expression })).result.value;
  const snapshot = (): Promise<string> => evaluate(BARE_WALK);
  return {
    name: "floor",
    open: (url) => page.goto(url),
    snapshot,
    refOf: (text, name) => text.match(new RegExp(`\\n${name}@(\\S+)`))?.[1],
    async click(ref) {
      const [x = 0, y = 0] = ref.split(",").map(Number);
      for (const type of ["mousePressed", "mouseReleased"] as const)
        await cdp.send("Input.dispatchMouseEvent", { type, x, y, button: "left", clickCount: 1 });
      return snapshot();
    },
    async fill(fields) {
      for (const [ref, text] of fields) {
        await evaluate(`{ const field = document.elementFromPoint(${ref}); field.focus(); field.select(); }`);
        await cdp.send("Input.insertText", { text });
      }
      return snapshot();
    },
    [Symbol.asyncDispose]: () => chrome.close(),
  };
}
