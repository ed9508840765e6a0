// Drawing marks in SVG. Elements are reused from frame to frame, so that they keep the focus.

import { lightColor } from "./colors.js";
import { set, svg, write } from "./dom.js";
import { makeClickable, makeDraggable } from "./handles.js";
import { isNamedLine, label, lineName, writeLabels } from "./labels.js";
import { Motion } from "./motion.js";
import { curveEnd, isFixed, shapesOf } from "./poses.js";
import { broadcastLength, entry } from "./record.js";
import { arrowhead, paint, symbolPath } from "./shapes.js";

/** @import { Label } from "./labels.js" */
/** @import { Axes, Boxes, Curve, Labels, Mark, PictureMemory } from "./picture-types.js" */
/** @import { Pixels, Points, Pose, Segments, Shape } from "./picture-types.js" */
/** @import { Stage } from "./types.js" */
/** @typedef {(pose: Pose, axes: Axes) => Label[]} Drawer it returns the words still to be placed */

let clips = 0;

/**
 * @param {Mark[]} marks
 * @param {Stage} stage
 * @param {PictureMemory} [memory] with one, a step is a movement
 */
export function markLayer(marks, stage, memory) {
  const area = clip();
  const names = svg("g");
  const groups = marks.map((mark) => {
    const group = groupFor(mark, paint(mark, stage.zoom));
    return ["Points", "Labels"].includes(mark.kind) ? group : set(group, area.attributes);
  });
  const drawers = marks.map((mark, n) => {
    if (mark.kind === "Curve") return curveDrawer(mark, groups[n], names, stage);
    if (mark.kind === "Labels") return labelDrawer(mark, groups[n], stage);
    if (mark.kind === "Pixels") return pixelDrawer(mark, groups[n], stage);
    return shapeDrawer(mark, groups[n], stage);
  });
  /** @type {Axes} */
  let axes;
  /** @type {Pose[]} */
  let poses = [];

  /** @param {Pose[]} shown */
  function render(shown) {
    const labels = drawers.flatMap((draw, n) => draw(shown[n], axes));
    writeLabels(labels, axes);
  }
  const motion = memory && new Motion(stage, memory, render);
  return {
    element: svg("g", {}, area.element, ...groups, names),
    /**
     * @param {Axes} now
     * @returns {boolean} whether the marks are on their way
     */
    draw(now) {
      const { record } = stage;
      poses = marks.map((mark, n) => ({
        shapes: now === axes && isFixed(mark) ? poses[n].shapes : shapesOf(mark, now, record),
        until: "until" in mark && mark.until ? now.x.pixel(record.number(mark.until)) : Infinity,
      }));
      axes = now;
      area.cover(axes, axes.right);
      if (motion) motion.show(marks, poses, axes);
      else render(poses);
      return Boolean(motion?.from);
    },
  };
}

/** A rectangle outside which nothing is drawn. It covers the axes up to some x. */
function clip() {
  const id = `ol-clip-${clips++}`;
  const rect = svg("rect");
  return {
    element: svg("clipPath", { id }, rect),
    attributes: { "clip-path": `url(#${id})` },
    /** @type {(axes: Axes, right: number) => void} */
    cover({ left, top, bottom }, right) {
      const [width, height] = [Math.max(right - left, 0) || 0, Math.max(bottom - top, 0)];
      set(rect, { x: left, y: top, width, height });
    },
  };
}

/**
 * @param {Mark} mark
 * @param {import("./dom.js").Attributes} look
 */
function groupFor(mark, look) {
  const group = svg("g", { ...look, opacity: mark.opacity });
  group.classList.toggle("ol-outcome", mark.outcome);
  if (mark.term) group.dataset.term = mark.term;
  return group;
}

/**
 * Give a group this many children.
 * @param {SVGElement} group
 * @param {number} count
 * @param {() => SVGElement} make
 */
function children(group, count, make) {
  while (group.children.length > count) group.lastElementChild?.remove();
  while (group.children.length < count) group.append(make());
  return [...group.children];
}

/**
 * @param {Points | Segments | Boxes} mark
 * @param {SVGElement} group
 * @param {Stage} stage
 * @returns {Drawer}
 */
function shapeDrawer(mark, group, { act, zoom }) {
  /** @type {Axes} */
  let current;
  function make() {
    const element = svg("path");
    if (!mark.action || !act) return element;
    if (mark.kind === "Points" && mark.draggable) makeDraggable(element, mark, act, () => current);
    else makeClickable(element, mark, act);
    return element;
  }
  return ({ shapes }, axes) => {
    current = axes;
    const outlines = shapes.map(({ at }) => outline(mark, at, axes, zoom));
    if (!mark.action) {
      set(children(group, 1, make)[0], { d: outlines.join("") });
      return [];
    }
    const name = mark.name || mark.action;
    for (const [i, element] of children(group, shapes.length, make).entries()) {
      const { index, at } = shapes[i];
      set(element, { d: outlines[i], "data-index": index, "data-at": `${at}` });
      if (act) set(element, { "aria-label": shapes[1] ? `${name} ${index + 1}` : name });
    }
    return [];
  };
}

/**
 * @param {Points | Segments | Boxes} mark
 * @param {number[]} at
 * @param {Axes} axes
 * @param {number} zoom
 */
function outline(mark, at, { left, right, top, bottom }, zoom) {
  const [x, y, x2, y2] = at;
  if (mark.kind === "Boxes") return `M${x},${y}H${x2}V${y2}H${x}Z`;
  if (mark.kind === "Segments") {
    const head = Math.max(10, 3.5 * mark.width) * zoom;
    return `M${x},${y}L${x2},${y2}${mark.arrow ? arrowhead(at, head) : ""}`;
  }
  const r = (mark.size * zoom) / 2;
  if (x < left - 1 || x > right + 1) return "";
  if (y < top - 1) return mark.pinned ? symbolPath("triangle-up", x, top + r, r) : "";
  if (y > bottom + 1) return mark.pinned ? symbolPath("triangle-down", x, bottom - r, r) : "";
  return symbolPath(mark.symbol, x, y, r);
}

/**
 * A curve that grows is drawn twice: faintly to its end, and in full up to the current frame.
 * One of width 0 is only named, since Plotly draws it.
 * @param {Curve} mark
 * @param {SVGElement} group
 * @param {SVGElement} names the group, above all marks, that takes its name
 * @param {Stage} stage
 * @returns {Drawer}
 */
function curveDrawer(mark, group, names, stage) {
  const grown = clip();
  const paths = mark.width || mark.filled ? [svg("path")] : [];
  if (mark.until && paths.length) {
    set(paths[0], { class: "ol-so-far", ...grown.attributes });
    paths.unshift(svg("path", { class: "ol-ahead" }));
    group.append(set(grown.element, { class: "ol-grown" }));
  }
  group.append(...paths);
  const [dot, name] = [svg("path"), svg("text")];
  if (isNamedLine(mark)) {
    // A line may be faint, but its name must be legible.
    const fill = mark.color.replace("--ol-faint", "--ol-muted");
    const ending = groupFor({ ...mark, opacity: 1 }, { fill });
    if (mark.value) ending.classList.add("ol-outcome");
    names.appendChild(ending).append(dot, name);
  }
  /** @type {Shape[]} */
  let drawn;
  return (pose, axes) => {
    if (paths.length && pose.shapes !== drawn) {
      drawn = pose.shapes;
      /** @param {number} i */
      const joined = (i) => i > 0 && drawn[i].index === drawn[i - 1].index + 1;
      const d = drawn.map(({ at }, i) => `${joined(i) ? "L" : "M"}${at}`).join("");
      for (const path of paths) set(path, { d });
    }
    if (mark.until) grown.cover(axes, pose.until);
    if (!isNamedLine(mark)) return [];
    const end = curveEnd(pose, axes);
    const dotted = end && mark.until && mark.width;
    set(dot, { d: dotted ? symbolPath("circle", end[0], end[1], 5 * stage.zoom) : "" });
    if (end) return [lineName(mark, end, name, axes, stage)];
    write(name, "");
    return [];
  };
}

/**
 * @param {Labels} mark
 * @param {SVGElement} group
 * @param {Stage} stage
 * @returns {Drawer}
 */
function labelDrawer(mark, group, stage) {
  function make() {
    const element = svg("text");
    if (mark.action && stage.act) makeClickable(element, mark, stage.act);
    return element;
  }
  return ({ shapes }, axes) =>
    children(group, shapes.length, make).map((element, i) => {
      if (mark.action) set(element, { "data-index": shapes[i].index });
      return label(mark, shapes[i], element, axes, stage);
    });
}

/**
 * The image says only how much ink each pixel has. A filter gives it the theme's colour.
 * @param {Pixels} mark
 * @param {SVGElement} group
 * @param {Stage} stage
 * @returns {Drawer}
 */
function pixelDrawer(mark, group, { record }) {
  const layers = [mark.color, mark.gap_color].map((color) => {
    const id = `ol-ink-${clips++}`;
    const flood = svg("feFlood", { style: `flood-color:${color}` });
    const cut = svg("feComposite", { in2: "SourceAlpha", operator: "in" });
    const look = { preserveAspectRatio: "none", style: "image-rendering:pixelated" };
    const image = svg("image", { ...look, filter: `url(#${id})` });
    group.append(svg("filter", { id }, flood, cut), image);
    return { image, ink: (lightColor(color).match(/\d+/g) ?? []).map(Number) };
  });
  let drawn = "";
  return ({ shapes }) => {
    const [x, y, x2, y2] = shapes[0]?.at ?? [0, 0, 0, 0];
    for (const { image } of layers) set(image, { x, y, width: x2 - x, height: y2 - y });
    const place = typeof mark.values === "string" ? `${record.row} ${record.step}` : "every frame";
    if (!shapes.length || drawn === place) return [];
    drawn = place;
    const values = record.get(mark.values);
    const [ink, gaps] = layers;
    const strengths = Array.from({ length: broadcastLength(values) }, (_, i) => entry(values, i));
    const inked = strengths.map((value) => (value === 255 ? 0 : value));
    const missing = strengths.map((value) => (value === 255 ? 255 : 0));
    set(ink.image, { href: imageUrl(inked, mark.columns, ink.ink) });
    set(gaps.image, { href: imageUrl(missing, mark.columns, gaps.ink) });
    return [];
  };
}

/**
 * @param {number[]} alphas row by row
 * @param {number} columns
 * @param {number[]} color red, green and blue
 */
function imageUrl(alphas, columns, color) {
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [columns, alphas.length / columns];
  const pixels = new ImageData(canvas.width, canvas.height);
  for (const [i, alpha] of alphas.entries()) {
    pixels.data.set(color, 4 * i);
    pixels.data[4 * i + 3] = alpha;
  }
  canvas.getContext("2d", { willReadFrequently: true })?.putImageData(pixels, 0, 0);
  return canvas.toDataURL();
}
