// A picture's key, for its named points, bars and bands. Lines have their names at their ends.

import { html, svg } from "./dom.js";
import { isNamedLine } from "./labels.js";
import { paint, symbolPath } from "./shapes.js";
import { traceMarks } from "./traces.js";

/** @import { Chart, Mark, Sketch } from "./picture-types.js" */

/** @param {Mark} mark */
function swatch(mark) {
  let d = mark.kind === "Segments" ? "M0,7H26" : "M6,1H20V13H6Z";
  if (mark.kind === "Points") d = symbolPath(mark.symbol, 13, 7, 5);
  const path = svg("path", { ...paint(mark, 1), opacity: mark.opacity, d });
  return svg("svg", { viewBox: "0 0 26 14", "aria-hidden": "true" }, path);
}

/** @param {Chart | Sketch} picture */
export function legend(picture) {
  const marks = [...(picture.kind === "Chart" ? traceMarks(picture) : []), ...picture.marks];
  const named = new Set(["", ...marks.filter(isNamedLine).map(({ name }) => name)]);
  return marks.flatMap((mark) => {
    if (named.has(mark.name)) return [];
    named.add(mark.name);
    const kind = mark.outcome ? "ol-key ol-outcome" : "ol-key";
    return html("span", { class: kind }, swatch(mark), html("span", {}, mark.name));
  });
}
