/** Keeps a costly answer until the page's scripts have had a chance to change it. */
export function memo<Value>(compute: () => Value): () => Value {
  let kept: { value: Value } | undefined;
  return () => {
    if (!kept) {
      kept = { value: compute() };
      queueMicrotask(() => {
        kept = undefined;
      });
    }
    return kept.value;
  };
}

/** As `memo`, with one answer for each element. */
export function memoPerElement<Value>(compute: (element: Element) => Value): (element: Element) => Value {
  const answers = memo(() => new Map<Element, { value: Value }>());
  return (element) => {
    const answer = answers().get(element) ?? { value: compute(element) };
    answers().set(element, answer);
    return answer.value;
  };
}
