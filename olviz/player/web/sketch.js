// Marks on axes that the player draws itself, so that their ends can change on every frame.

import { drawAxes, hasTicks, transform } from "./axes.js";
import { html, svg } from "./dom.js";
import { keptAfterADrag } from "./drag.js";
import { scrubOn } from "./handles.js";
import { markLayer } from "./marks.js";

/** @import { Surface } from "./picture.js" */
/** @import { Axes, PictureMemory, Scale, Sketch } from "./picture-types.js" */
/** @import { Stage } from "./types.js" */

/**
 * @param {Sketch} sketch
 * @param {Stage} stage
 * @param {string} key
 * @returns {Surface}
 */
export function sketchSurface(sketch, stage, key) {
  const { record, zoom, drag } = stage;
  const memory = stage.memory(key);
  const earlier = faintCopy(drag.before.get(key)?.panel, stage);
  const grid = svg("g", { "aria-hidden": "true" });
  const marks = markLayer(sketch.marks, stage, memory);
  const overlay = svg("svg", { class: "ol-overlay" }, grid, earlier.element, marks.element);
  const element = html("div", {}, overlay);
  element.classList.toggle("ol-square", sketch.equal);
  element.classList.toggle("ol-strip", hasTicks(sketch.x) && !hasTicks(sketch.y));
  let size = [0, 0];
  let drawn = "";
  /** @type {Axes | null} */
  let axes = null;

  function update() {
    if (!size[0]) return;
    let ends = [sketch.x, sketch.y].map((scale) => endsOf(scale, record));
    let { y } = sketch;
    if (!drag.held) Object.assign(memory, { panel: sketch, ends });
    else if (memory.ends && memory.panel?.kind === "Sketch") {
      // During a drag an axis may grow but not shrink, and one under a handle stays as it is.
      const grown = memory.ends.map(([low, high], n) =>
        low < high ? [Math.min(low, ends[n][0]), Math.max(high, ends[n][1])] : ends[n],
      );
      ends = memory.ends = sketch.equal ? memory.ends : grown;
      if (y.signed_log !== memory.panel.y.signed_log) y = memory.panel.y;
    }
    if (!axes || drawn !== `${ends} ${size}`) {
      drawn = `${ends} ${size}`;
      const made = drawAxes({ ...sketch, y }, ends, size, zoom);
      grid.replaceChildren(...made.parts);
      axes = made.axes;
    }
    earlier.draw(axes);
    marks.draw(axes);
  }
  stage.watch(element, () => {
    size = [element.clientWidth, element.clientHeight];
    update();
  });
  const [cursor] = sketch.marks.flatMap((mark) => ("until" in mark && mark.until) || []);
  if (cursor && !sketch.action) scrubOn(element, cursor, () => axes, stage);
  return { element, update, axes: () => axes };
}

/**
 * The values at which an axis ends in this frame: two that are finite and differ.
 * @param {Scale} scale
 * @param {Stage["record"]} record
 */
function endsOf(scale, record) {
  const [squeeze, stretch] = transform(scale);
  const [low, high] = [scale.low, scale.high].map((end) => squeeze(record.number(end)));
  if (!Number.isFinite(high - low)) return [0, 1].map(stretch);
  const pad = low === high ? Math.abs(low) * 1e-3 || 1 : 0;
  return [low - pad, high + pad].map(stretch);
}

/**
 * The curves from before a drag, in the frame that is on show now.
 * @param {PictureMemory["panel"]} panel
 * @param {Stage} stage
 */
function faintCopy(panel, stage) {
  const record = stage.drag.record ?? stage.record;
  const curves = keptAfterADrag(panel?.marks ?? []);
  const layer = markLayer(curves, { ...stage, record, act: null });
  layer.element.classList.add("ol-earlier");
  return {
    element: layer.element,
    /** @param {Axes} axes */
    draw(axes) {
      if (!curves.length) return;
      record.row = record.nearest(stage.record.frame);
      record.step = Math.min(stage.record.step, record.steps);
      layer.draw(axes);
    },
  };
}
