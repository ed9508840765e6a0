// A Plotly figure, drawn once, under a cursor and marks that move without Plotly's help.
// Plotly has no public way to turn a value into a pixel, so this reads its `_fullLayout`.

import { lightColor, restoreVariables } from "./colors.js";
import { html, svg } from "./dom.js";
import { keptAfterADrag } from "./drag.js";
import { scrubOn } from "./handles.js";
import { isNamedLine, rightMargin } from "./labels.js";
import { FONT, fitted, fontSizes, legible, textWidth } from "./lettering.js";
import { markLayer } from "./marks.js";
import { isPlain, traceMarks } from "./traces.js";

/** @import { Surface } from "./picture.js" */
/** @import { Axes, Chart, Figure, LayoutAxis } from "./picture-types.js" */
/** @import { PlotlyAxis, Ruler } from "./picture-types.js" */
/** @import { Stage } from "./types.js" */

// Without the last two, plotly.js offers to upload the chart to a cloud service.
const CONFIG = { showTips: false, displayModeBar: false, showSendToCloud: false };

/**
 * @param {Chart} chart
 * @param {Stage} stage
 * @param {string} key
 * @returns {Surface}
 */
export function chartSurface(chart, stage, key) {
  const memory = stage.memory(key);
  const before = stage.drag.before.get(key)?.panel;
  const old = before?.kind === "Chart" && canOverlay(before, chart) ? before : null;
  // In a drag Plotly is not called. Its old drawing fades, and marks draw the new lines over it.
  const held = old !== null && stage.drag.held;
  const plotted = held ? old : chart;
  const lines = traceMarks(chart);
  const names = lines.filter(isNamedLine).map((line) => ({ ...line, width: 0 }));
  const marks = markLayer([...(held ? lines : names), ...chart.marks], stage, memory);
  const earlier = markLayer(old && !held ? keptAfterADrag(traceMarks(old)) : [], stage);
  earlier.element.classList.add("ol-earlier");

  memory.plot ??= html("div", { class: "ol-plot", "aria-hidden": "true" });
  const { plot } = memory;
  plot.classList.toggle("ol-held", held);
  const veil = html("div", { class: "ol-veil", hidden: "" });
  const cursor = html("div", { class: "ol-cursor", hidden: "" });
  const overlay = svg("svg", { class: "ol-overlay" }, earlier.element, marks.element);
  const element = html("div", {}, plot, veil, cursor, overlay);
  /** @type {Axes | null} */
  let axes = null;

  function update() {
    if (!axes) return;
    earlier.draw(axes);
    element.classList.toggle("ol-moving", marks.draw(axes));
    if (!chart.cursor) return;
    const { left, right, top, bottom } = axes;
    const x = Math.max(left, Math.min(right, axes.x.pixel(stage.record.number(chart.cursor))));
    const place = `height:${bottom - top}px;transform:translate(${x}px,${top}px)`;
    cursor.style.cssText = place;
    veil.style.cssText = `${place} scaleX(${(right - x + 12) / 100})`;
    [cursor.hidden, veil.hidden] = [false, !chart.reveal];
  }

  async function draw() {
    const plotly = await stage.plotly();
    const [width, height] = [element.clientWidth, element.clientHeight];
    if (width < 10 || height < 10) return;
    if (stage.drag.held && element.getBoundingClientRect().top > innerHeight) return;
    const drawing = `${width} ${height} ${JSON.stringify(plotted.figure)}`;
    if (memory.drawn !== drawing) {
      memory.drawn = drawing;
      const { data, layout } = sized(plotted, width, height, stage.zoom);
      await plotly.react(plot, data, layout, CONFIG);
      restoreVariables(plot);
      // Plotly may draw again by itself, after its promise has settled.
      plot.removeAllListeners?.("plotly_afterplot");
      plot.on?.("plotly_afterplot", () => restoreVariables(plot));
    }
    if (!plot._fullLayout?.xaxis) return;
    const { xaxis, yaxis } = plot._fullLayout;
    memory.panel = plotted;
    const [left, top] = [xaxis._offset, yaxis._offset];
    const [right, bottom] = [left + xaxis._length, top + yaxis._length];
    const rulers = { x: ruler(xaxis, 0), y: ruler(yaxis, plotted.signed_log) };
    axes = { ...rulers, left, top, right, bottom, width };
    update();
  }
  stage.watch(element, () => stage.await(draw()));
  if (chart.cursor && !chart.action) scrubOn(element, chart.cursor, () => axes, stage);
  return { element, update, axes: () => axes };
}

/**
 * Whether the lines of two charts can be drawn on the axes of either.
 * @param {Chart} one
 * @param {Chart} other
 */
function canOverlay(one, other) {
  const [first, second] = [one, other].map(({ figure }) => JSON.stringify(figure.layout.xaxis));
  return first === second && isPlain(one) && isPlain(other);
}

/**
 * The figure for Plotly: in plain colours, enlarged by the zoom, and with text that fits.
 * @param {Chart} chart
 * @param {number} width
 * @param {number} height
 * @param {number} zoom
 * @returns {Figure}
 */
function sized(chart, width, height, zoom) {
  const { tick } = fontSizes(zoom);
  const { data, layout } = JSON.parse(JSON.stringify(chart.figure), (key, value) => {
    if (typeof value === "number" && /^[lrtb]$/.test(key)) return (value * tick) / 16;
    if (typeof value === "number") return key === "size" || key === "width" ? value * zoom : value;
    const isColor = typeof value === "string" && key !== "name" && /^var\(--ol-\w+\)$/.test(value);
    return isColor ? lightColor(value) : value;
  });
  const { margin } = layout;
  margin.r = Math.max(margin.r, rightMargin([...traceMarks(chart), ...chart.marks], width, zoom));
  Object.assign(layout.font, { family: FONT, size: tick });
  const [across, down] = [width - margin.l - margin.r, height - margin.t - margin.b];
  fitText(layout.xaxis, across, 2 * margin.r, tick, (text) => textWidth(text, tick) + 8);
  fitText(layout.yaxis, down, 2 * margin.t, tick, () => 1.1 * tick);
  return { data, layout: { ...layout, width, height } };
}

/**
 * Make an axis's title fit, and leave out ticks that would touch.
 * @param {LayoutAxis} axis
 * @param {number} length
 * @param {number} overhang how much longer than the axis its title may be
 * @param {number} size
 * @param {(text: string) => number} extent
 */
function fitText(axis, length, overhang, size, extent) {
  if (axis.title) {
    const title = fitted(axis.title.text, size, length + overhang);
    Object.assign(axis.title, { text: title.text, font: { size: title.size } });
  }
  const { tickvals, ticktext, range } = axis;
  if (!tickvals || !ticktext || !range || axis.tickangle) return;
  const squeeze = axis.type === "log" ? Math.log10 : Number;
  const pixel = (/** @type {number} */ value) => (length * squeeze(value)) / (range[1] - range[0]);
  const ticks = legible(
    tickvals.map((value, i) => [value, ticktext[i]]),
    pixel,
    extent,
  );
  axis.tickvals = ticks.map(([value]) => value);
  axis.ticktext = ticks.map(([, text]) => text);
}

/**
 * @param {PlotlyAxis} axis
 * @param {number} signedLog
 * @returns {Ruler}
 */
function ruler(axis, signedLog) {
  return {
    pixel(value) {
      if (Number.isNaN(value)) return value;
      const place = signedLog ? Math.asinh(value / signedLog) : value;
      return axis._offset + axis.c2p(Math.max(-1e300, Math.min(1e300, place)), true);
    },
    value(pixel) {
      const place = axis.p2c(pixel - axis._offset);
      return signedLog ? signedLog * Math.sinh(place) : place;
    },
  };
}
