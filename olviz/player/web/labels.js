// The words in a picture: labels, and the names at the ends of lines. All stay inside it.

import { set, write } from "./dom.js";
import { number } from "./format.js";
import { fitted, fontSizes, textWidth } from "./lettering.js";
import { fill } from "./template.js";

/** @import { Axes, Curve, Labels, Mark, Shape } from "./picture-types.js" */
/** @import { Stage } from "./types.js" */
/**
 * @typedef {object} Label
 * @property {Element} element
 * @property {string} text
 * @property {number} size
 * @property {number} width
 * @property {number} left
 * @property {number} y its middle
 * @property {Labels["anchor"]} anchor
 * @property {boolean} spread
 */

const WEIGHT = 600;
/** The pixels between a line's end and its name. */
const GAP = 9;
/** The share of a label's width that lies before its anchor. */
const BEFORE = { start: 0, middle: 0.5, end: 1 };

/**
 * Whether a mark is a line that has its name at its end, and so needs no entry in the key.
 * @param {Mark} mark
 */
export function isNamedLine(mark) {
  return mark.kind === "Curve" && !mark.filled && mark.name !== "";
}

/**
 * The margin to the right of the axes. It holds the lines' names, unless they would take too much
 * of the picture: then they stand above the lines.
 * @param {Mark[]} marks
 * @param {number} width
 * @param {number} zoom
 */
export function rightMargin(marks, width, zoom) {
  const { label, tick } = fontSizes(zoom);
  const needs = marks.filter(isNamedLine).map((mark) => {
    const text = "value" in mark && mark.value ? `${mark.name} 0,000` : mark.name;
    return textWidth(text, label, WEIGHT) + GAP + 4;
  });
  const widest = Math.max(0, ...needs);
  return Math.ceil(Math.max(widest <= 0.24 * width ? widest : 0, 1.3 * tick));
}

/**
 * @param {Labels} mark
 * @param {Shape} shape
 * @param {Element} element
 * @param {Axes} axes
 * @param {Stage} stage
 * @returns {Label}
 */
export function label(mark, { index, at: [x, y] }, element, axes, { record, zoom }) {
  const words = typeof mark.text === "string" ? fill(mark.text, record, index) : mark.text[index];
  const inSight = x >= axes.left - 1 && x <= axes.right + 1;
  const size = fontSizes(zoom).label * (mark.scale ?? 1);
  const look = fitted(inSight ? words : "", size, axes.width - axes.left, WEIGHT);
  const { anchor, spread } = mark;
  const left = x + mark.dx * zoom - BEFORE[anchor] * look.width;
  return { ...look, element, left, y: y - mark.dy * zoom, anchor, spread };
}

/**
 * A line's name: after its end if there is room, and otherwise above it.
 * @param {Curve} mark
 * @param {number[]} end
 * @param {Element} element
 * @param {Axes} axes
 * @param {Stage} stage
 * @returns {Label}
 */
export function lineName(mark, [x, y], element, axes, { record, zoom }) {
  const words = mark.value ? `${mark.name} ${number(record.number(mark.value))}` : mark.name;
  const look = fitted(words, fontSizes(zoom).label, axes.width - axes.left, WEIGHT);
  const lift = x + GAP + look.width <= axes.width ? 0 : 0.85 * look.size;
  return { ...look, element, left: x + GAP, y: y - lift, anchor: "start", spread: true };
}

/**
 * Move labels up and down, in their order, until none covers another and all are within limits.
 * @param {Pick<Label, "left" | "width" | "y" | "size">[]} labels
 * @param {number} top
 * @param {number} bottom
 */
export function keepApart(labels, top, bottom) {
  const ordered = labels.toSorted((a, b) => a.y - b.y);
  /** @type {(a: (typeof labels)[0], b: (typeof labels)[0]) => number} */
  const needed = (a, b) =>
    a.left < b.left + b.width && b.left < a.left + a.width ? 0.55 * (a.size + b.size) : -Infinity;
  for (const [i, one] of ordered.entries()) {
    const floors = ordered.slice(0, i).map((above) => above.y + needed(above, one));
    one.y = Math.max(one.y, top + one.size / 2, ...floors);
  }
  for (const [i, one] of ordered.reverse().entries()) {
    const ceilings = ordered.slice(0, i).map((below) => below.y - needed(below, one));
    const y = Math.min(one.y, bottom - one.size / 2, ...ceilings);
    one.y = Math.max(y, top + one.size / 2);
  }
}

/**
 * @param {Label[]} labels all of a picture's
 * @param {Axes} axes
 */
export function writeLabels(labels, axes) {
  for (const one of labels) {
    one.left = Math.max(Math.min(one.left, axes.width - one.width - 1), axes.left);
    if (!one.spread) keepApart([one], 1, axes.bottom);
  }
  keepApart(
    labels.filter(({ spread, text }) => spread && text),
    1,
    axes.bottom,
  );
  for (const { element, text, size, width, left, y, anchor } of labels) {
    const x = left + BEFORE[anchor] * width;
    set(element, { x, y, dy: "0.35em", "text-anchor": anchor, "font-size": size });
    element.classList.add("ol-label");
    write(element, text);
  }
}
