// A chart's lines and dots as marks, which the player names, and draws itself during a drag.

/** @import { Chart, Mark, Trace } from "./picture-types.js" */

/**
 * Plotly reads entities in its text, so Python escaped it.
 * @param {string} text
 */
function unescaped(text) {
  return text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
}

/**
 * Whether marks can draw all of a chart's traces.
 * @param {Chart} chart
 */
export function isPlain({ figure }) {
  return figure.data.every(({ type, fill = "toself" }) => type === "scatter" && fill === "toself");
}

/**
 * @param {Chart} chart
 * @returns {Mark[]}
 */
export function traceMarks(chart) {
  return chart.figure.data.flatMap((trace) => marksOf(trace, chart));
}

/**
 * @param {Trace} trace
 * @param {Chart} chart
 */
function marksOf(trace, { signed_log, reveal, cursor }) {
  const { type, mode = "lines", line = {}, marker = {} } = trace;
  const common = {
    x: trace.x ?? null,
    y: (signed_log ? trace.customdata : trace.y) ?? null,
    color: trace.fillcolor ?? line.color ?? marker.color ?? "var(--ol-ink)",
    opacity: trace.opacity ?? 1,
    name: trace.showlegend === false ? "" : unescaped(trace.name ?? ""),
    ...{ term: "", when: "", first: "", outcome: false, action: "" },
  };
  /** @type {Mark[]} */
  const marks = [];
  if (type !== "scatter") return marks;
  if (mode.includes("lines")) {
    const look = { width: line.width ?? 2, dash: line.dash ?? "solid", filled: "fill" in trace };
    marks.push({ kind: "Curve", ...common, ...look, until: reveal ? cursor : "" });
  }
  if (mode.includes("markers")) {
    const [symbol, open] = (marker.symbol ?? "circle").split(/-(?=open)/);
    const look = { symbol, size: marker.size ?? 8, hollow: Boolean(open) };
    const name = marks.length ? "" : common.name;
    marks.push({ kind: "Points", ...common, ...look, name, pinned: false, draggable: false });
  }
  return marks;
}
