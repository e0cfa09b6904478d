// Finds the attributes of SVG images that the browser refuses, as charts produce them from missing data.
import { dictionary, indexOf } from "./natives.ts";
import { method } from "./wrappers.ts";

/** Bounds what one read of the logs costs a page with a large drawing. */
const MAX_SHAPES = 2000;

const inNamespace = method(Document.prototype.getElementsByTagNameNS);
const namesOf = method(Element.prototype.getAttributeNames);
const attribute = method(Element.prototype.getAttribute);
const supports: (property: string, value: string) => boolean = CSS.supports;

const isLength = (value: string) => value === "" || +value * 0 === 0 || supports("text-indent", value);
const isSize = (value: string) => isLength(value) && value[0] !== "-";
const hasOnlyNumbers = (value: string) =>
  indexOf(value, "NaN") < 0 &&
  indexOf(value, "undefined") < 0 &&
  indexOf(value, "null") < 0 &&
  indexOf(value, "Inf") < 0;

const CHECKS = dictionary<(value: string) => boolean>();
for (const name of ["cx", "cy", "x1", "x2", "y1", "y2"]) CHECKS[name] = isLength;
for (const name of ["width", "height", "r", "rx", "ry"]) CHECKS[name] = isSize;
for (const name of ["x", "y", "dx", "dy", "points", "offset"]) CHECKS[name] = hasOnlyNumbers;
const hasNoUnits = (value: string) => indexOf(value, "%") < 0 && indexOf(value, "px") < 0 && indexOf(value, "deg") < 0;
for (const name of ["transform", "viewBox"]) CHECKS[name] = (value) => hasOnlyNumbers(value) && hasNoUnits(value);
// Only Chromium knows the property d, and the others log no error for a path.
CHECKS.d = (value) => value === "" || supports("d", `path("${oneLine(value)}")`) || !supports("d", "none");

export function hasBadSvg(): boolean {
  const shapes = inNamespace(document, "http://www.w3.org/2000/svg", "*");
  for (let i = 0, shape = shapes[0]; shape && i < MAX_SHAPES; shape = shapes[++i]) {
    const names = namesOf(shape);
    for (let k = 0, name = names[0]; name !== undefined; name = names[++k]) {
      if (CHECKS[name]?.(attribute(shape, name) ?? "") === false) return true;
    }
  }
  return false;
}

/** A CSS string cannot hold a line break. */
function oneLine(text: string): string {
  if (indexOf(text, "\n") < 0) return text;
  let line = "";
  for (let i = 0; i < text.length; i++) line += text[i] === "\n" || text[i] === "\r" ? " " : text[i];
  return line;
}
