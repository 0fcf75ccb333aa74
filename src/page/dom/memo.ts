/** Keeps a costly answer until the page's scripts have had a chance to change it. */
export function briefly<Value>(compute: () => Value): () => Value {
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

/** As `briefly`, with one answer for each element. */
export function brieflyForEach<Value>(compute: (element: Element) => Value): (element: Element) => Value {
  const answers = briefly(() => new Map<Element, { value: Value }>());
  return (element) => {
    const answer = answers().get(element) ?? { value: compute(element) };
    answers().set(element, answer);
    return answer.value;
  };
}
