// SVG paths and paint for marks and for their swatches in a legend.

/** @import { Attributes } from "./dom.js" */
/** @import { Mark } from "./picture-types.js" */

/**
 * The corners of a shape that repeats `radii` around the origin, starting at `turn` from the top.
 * @param {number} corners
 * @param {number[]} radii
 */
function polygon(corners, radii, turn = 0) {
  return Array.from({ length: corners }, (_, i) => {
    const angle = 2 * Math.PI * (i / corners + turn);
    const radius = radii[i % radii.length];
    return [radius * Math.sin(angle), -radius * Math.cos(angle)];
  });
}

/** @type {Record<string, number[][]>} Plotly's names for the same symbols. */
const SYMBOLS = {
  square: polygon(4, [1.25], 1 / 8),
  diamond: polygon(4, [1.3]),
  "triangle-up": polygon(3, [1.35]),
  "triangle-down": polygon(3, [1.35], 1 / 2),
  star: polygon(10, [1.5, 0.65]),
  cross: polygon(12, [1.25, 1.25, 0.45], -1 / 24),
  x: polygon(12, [1.25, 1.25, 0.45], 1 / 12),
};

/**
 * @param {string} symbol
 * @param {number} x
 * @param {number} y
 * @param {number} r
 */
export function symbolPath(symbol, x, y, r) {
  const corners = SYMBOLS[symbol];
  if (!corners) return `M${x - r},${y}a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`;
  return `M${corners.map(([dx, dy]) => `${x + r * dx},${y + r * dy}`).join("L")}Z`;
}

/**
 * The two strokes of an arrowhead at (x2, y2), or nothing where the shaft is too short.
 * @param {number[]} ends x, y, x2 and y2
 * @param {number} size
 */
export function arrowhead([x, y, x2, y2], size) {
  const length = Math.min(size, Math.hypot(x2 - x, y2 - y) / 1.5);
  if (length < 2) return "";
  const angle = Math.atan2(y - y2, x - x2);
  /** @param {number} turn */
  const barb = (turn) =>
    `${x2 + length * Math.cos(angle + turn)},${y2 + length * Math.sin(angle + turn)}`;
  return `M${barb(0.45)}L${x2},${y2}L${barb(-0.45)}`;
}

/**
 * @param {string} color
 * @param {number} width
 * @param {string} dash "solid", or lengths as Plotly takes them: "8px,4px"
 * @returns {Attributes}
 */
export function stroke(color, width, dash = "solid") {
  const dashes = dash === "solid" ? "none" : dash.replaceAll("px", "");
  return { fill: "none", stroke: color, "stroke-width": width, "stroke-dasharray": dashes };
}

/**
 * @param {Mark} mark
 * @param {number} zoom
 * @returns {Attributes}
 */
export function paint(mark, zoom) {
  if ("dash" in mark && !("filled" in mark && mark.filled)) {
    return stroke(mark.color, mark.width * zoom, mark.dash);
  }
  if ("hollow" in mark && mark.hollow) return stroke(mark.color, 2 * zoom);
  return { fill: mark.color };
}
