let observer: MutationObserver | undefined;
let changed = false;

/** Whether the DOM has changed since this was last asked. */
export function changedSince(): boolean {
  const answer = changed;
  changed = false;
  observer ??= new MutationObserver((_, self) => {
    changed = true;
    self.disconnect();
  });
  observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  return answer;
}
