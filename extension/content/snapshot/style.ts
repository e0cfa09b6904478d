// Asking for an element's computed style makes a new object each time, which costs as much as reading from it.
// The objects are live, so the last few can serve again: a control is named right after it and its label are seen.

const KEPT = 4;

const elements: Element[] = [];
const styles: CSSStyleDeclaration[] = [];
let next = 0;

export function styleOf(element: Element): CSSStyleDeclaration {
  const known = elements.indexOf(element);
  if (known >= 0) return styles[known] as CSSStyleDeclaration;
  if (elements.length === 0) queueMicrotask(letGo);
  const style = getComputedStyle(element);
  elements[next] = element;
  styles[next] = style;
  next = (next + 1) % KEPT;
  return style;
}

function letGo(): void {
  elements.length = styles.length = next = 0;
}
