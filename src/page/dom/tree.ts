// The tree as it is drawn: through slots and shadow roots, closed ones too.

const rootByHost = new WeakMap<Element, ShadowRoot>();
const knownRoots = new Set<WeakRef<ShadowRoot>>();

export function addRoot(root: ShadowRoot): void {
  if (rootByHost.has(root.host)) return;
  rootByHost.set(root.host, root);
  knownRoots.add(new WeakRef(root));
}

export function rootOf(host: Element): ShadowRoot | null {
  return host.shadowRoot ?? rootByHost.get(host) ?? null;
}

export function allRoots(): (Document | ShadowRoot)[] {
  const roots: (Document | ShadowRoot)[] = [document];
  for (const known of knownRoots) {
    const root = known.deref();
    if (!root) knownRoots.delete(known);
    else if (root.isConnected) roots.push(root);
  }
  return roots;
}

export function queryAll(selector: string): Element[] {
  return allRoots().flatMap((root) => [...root.querySelectorAll(selector)]);
}

export function allAnimations(): Animation[] {
  return allRoots().flatMap((root) => root.getAnimations());
}

export function childrenOf(element: Element): Node[] {
  if (element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    if (assigned.length > 0) return assigned;
  }
  const children: Node[] = [];
  for (let child = (rootOf(element) ?? element).firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

export function elementsIn(parent: ParentNode | null | undefined): Element[] {
  const elements: Element[] = [];
  for (let child = parent?.firstElementChild; child; child = child.nextElementSibling) elements.push(child);
  return elements;
}

export function parentOf(node: Node): Element | null {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const slots = rootOf(parent)?.querySelectorAll("slot");
  return (slots && [...slots].find((slot) => slot.assignedNodes().includes(node))) ?? parent;
}

/** The element and all above it, nearest first. */
export function lineage(element: Element): Element[] {
  const chain: Element[] = [];
  for (let at: Element | null = element; at; at = parentOf(at)) chain.push(at);
  return chain;
}

export function closest(element: Element, selector: string): Element | undefined {
  return lineage(element).find((at) => at.matches(selector));
}

export function holds(outer: Element, inner: Element): boolean {
  return outer.contains(inner) || lineage(inner).includes(outer);
}

export function inDrawnOrder(a: Element, b: Element): number {
  if (a.getRootNode() === b.getRootNode()) {
    return a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
  }
  const [left, right] = [lineage(a).reverse(), lineage(b).reverse()];
  const fork = left.findIndex((element, depth) => element !== right[depth]);
  const [parent, first, second] = [left[fork - 1], left[fork], right[fork]];
  if (!parent || !first || !second) return left.length - right.length;
  const siblings = childrenOf(parent);
  return siblings.indexOf(first) - siblings.indexOf(second);
}

export function elementAt(x: number, y: number): Element | null {
  let hit = document.elementFromPoint(x, y);
  for (;;) {
    const inner = hit && rootOf(hit)?.elementFromPoint(x, y);
    if (!hit || !inner || inner === hit || inner.getRootNode() !== rootOf(hit)) return hit;
    hit = inner;
  }
}

export function focused(): Element | null {
  let active = document.activeElement;
  for (;;) {
    const inner = active && rootOf(active)?.activeElement;
    if (!inner) return active;
    active = inner;
  }
}

/** The elements that an attribute such as aria-labelledby names. */
export function referencedBy(element: Element, attribute: string): Element[] {
  const ids = element.getAttribute(attribute);
  const root = element.getRootNode();
  if (!ids || !(root instanceof Document || root instanceof ShadowRoot)) return [];
  return ids.split(/\s+/).flatMap((id) => root.getElementById(id) ?? []);
}

/** The first elements inside one, as they are drawn. Nothing is entered that fails `enters`. */
export function descendantsOf(top: Element, most: number, enters = (_: Element) => true): Element[] {
  const found: Element[] = [];
  const visit = (parent: Element): void => {
    for (const child of childrenOf(parent)) {
      if (found.length >= most) return;
      if (!(child instanceof Element) || child.localName === "style") continue;
      found.push(child);
      if (enters(child)) visit(child);
    }
  };
  visit(top);
  return found;
}
