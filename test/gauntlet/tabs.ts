import { handsOn, sharedChrome } from "../support/browser.ts";

type Opened = Awaited<ReturnType<ReturnType<typeof sharedChrome>>>;

/**
 * As `sharedChrome`, but a tab is handed on to the next test, since starting a renderer costs more than most of them.
 * Each test serves its own origin, so no storage is passed on. Refs count from `e1` only in a `fresh` tab.
 */
export function reusedTabs() {
  const openTabs = sharedChrome();
  const idle: Opened[] = [];
  return async ({ fresh = false } = {}): Promise<Opened> => {
    const reused = fresh ? undefined : idle.pop();
    // The pointer would rest on whatever the next page draws under it.
    await reused?.must({ type: "hover_at", x: 0, y: 0 });
    const opened = reused ?? (await openTabs());
    return {
      ...handsOn(opened.driver),
      async [Symbol.asyncDispose]() {
        const isReusable = !fresh && opened.driver.window().tabs.length === 1;
        if (isReusable) idle.push(opened);
        else await opened[Symbol.asyncDispose]();
      },
    };
  };
}

export const usesRefs = (actions: object[]): boolean => JSON.stringify(actions).includes('"ref":');
