// A sketch's axes: their place in the picture, their ticks, grid lines and titles.

import { svg } from "./dom.js";
import { number } from "./format.js";
import { rightMargin } from "./labels.js";
import { fitted, fontSizes, legible, textWidth } from "./lettering.js";

/** @import { Axes, Ruler, Scale, Sketch } from "./picture-types.js" */

/** @param {Scale} scale */
export const hasTicks = (scale) => scale.ticks?.length !== 0;

/**
 * The function under which a scale is evenly spaced, and its inverse.
 * @param {Scale} scale
 * @returns {((value: number) => number)[]}
 */
export function transform({ log, signed_log: c }) {
  if (c) return [(value) => Math.asinh(value / c), (place) => c * Math.sinh(place)];
  if (log) return [(value) => Math.log10(Math.max(value, 0)), (place) => 10 ** place];
  return [Number, Number];
}

/**
 * @param {Scale} scale
 * @param {number[]} ends
 * @param {number[]} pixels
 * @returns {Ruler}
 */
function ruler(scale, ends, [from, to]) {
  const [squeeze, stretch] = transform(scale);
  const [low, high] = ends.map(squeeze);
  return {
    pixel: (value) => from + ((squeeze(value) - low) / (high - low)) * (to - from),
    value: (pixel) => stretch(low + ((pixel - from) / (to - from)) * (high - low)),
  };
}

/**
 * About `count` round numbers between two ends.
 * @param {Scale} scale
 * @param {number[]} ends
 * @param {number} count
 * @returns {number[]}
 */
export function roundValues(scale, ends, count) {
  const [least, most] = [Math.min(...ends), Math.max(...ends)];
  if (scale.signed_log) {
    const sizes = [2 * scale.signed_log, Math.max(most, -least, 2 * scale.signed_log)];
    const powers = roundValues({ ...scale, log: true, signed_log: 0 }, sizes, count).reverse();
    const values = [0, ...powers, ...powers.map((power) => -power)];
    return values.filter((value) => least <= value && value <= most);
  }
  const [low, high] = [least, most].map(scale.log ? Math.log10 : Number);
  const rough = (high - low) / Math.max(count, 2) || 1;
  const power = 10 ** Math.floor(Math.log10(rough));
  const nice = power * ([1, 2, 5].find((m) => m * power >= 0.75 * rough) ?? 10);
  const step = scale.log ? Math.max(nice, 1) : nice;
  const first = Math.ceil(low / step - 1e-9);
  const length = Math.min(Math.floor(high / step + 1e-9) - first + 1, 30) || 0;
  const places = Array.from({ length }, (_, i) => (first + i) * step);
  return scale.log ? places.map((place) => 10 ** place) : places;
}

/**
 * @param {Scale} scale
 * @param {number[]} ends
 * @param {number[]} pixels
 * @param {number} gap the pixels between ticks, roughly, unless the scale names its own
 * @param {(text: string) => number} extent
 */
function ticksOf(scale, ends, pixels, gap, extent) {
  const count = Math.abs(pixels[1] - pixels[0]) / gap;
  const ticks = scale.ticks ?? roundValues(scale, ends, count).map((v) => [v, number(v, 7)]);
  return legible(ticks, ruler(scale, ends, pixels).pixel, extent);
}

/**
 * Lay out a sketch's axes in a picture of this size, and draw them.
 * @param {Sketch} sketch
 * @param {number[][]} ends
 * @param {number[]} size
 * @param {number} zoom
 * @returns {{ axes: Axes, parts: SVGElement[] }}
 */
export function drawAxes({ x, y, equal, marks }, [xEnds, yEnds], [width, height], zoom) {
  const { tick } = fontSizes(zoom);
  const line = 1.35 * tick;
  const top = 0.7 * tick;
  let bottom = Math.max(
    height - 4 - line * (Number(hasTicks(x)) + Number(x.label !== "")),
    top + 1,
  );
  const yTicks = () => ticksOf(y, yEnds, [bottom, top], 3.2 * tick, () => 1.1 * tick);
  // Round numbers have room for five characters at least, so that a step seldom moves the axis.
  const texts = [y.ticks ? "" : "−0.00", ...yTicks().map(([, text]) => text)];
  const tickRoom = Math.max(...texts.map((text) => textWidth(text, tick))) + 8;
  let left = tickRoom + (y.label ? line : 0);
  let right = Math.max(width - rightMargin(equal ? [] : marks, width, zoom), left + 1);
  if (equal) {
    const shape = Math.abs((xEnds[1] - xEnds[0]) / (yEnds[1] - yEnds[0]));
    const across = Math.min(right - left, (bottom - top) * shape);
    left += (right - left - across) / 2;
    [right, bottom] = [left + across, top + across / shape];
  }
  const rulers = { x: ruler(x, xEnds, [left, right]), y: ruler(y, yEnds, [bottom, top]) };

  /** @type {(words: string, attributes: object) => SVGElement} */
  const text = (words, attributes) => {
    const look = { class: "ol-tick", "font-size": tick, dy: "0.35em", "text-anchor": "middle" };
    return svg("text", { ...look, ...attributes }, words);
  };
  /** @type {(scale: Scale, room: number, attributes: object) => SVGElement} */
  const title = ({ label }, room, attributes) => {
    const fit = fitted(label, tick, room);
    return text(fit.text, { ...attributes, "font-size": fit.size });
  };
  const words = [];
  let grid = "";
  const extent = (/** @type {string} */ words) => textWidth(words, tick) + 8;
  for (const [value, name] of ticksOf(x, xEnds, [left, right], 5.5 * tick, extent)) {
    const [at, half] = [rulers.x.pixel(value), extent(name) / 2 - 4];
    if (!x.ticks) grid += `M${at},${top}V${bottom}`;
    if (at < left - 1 || at > right + 1) continue;
    words.push(
      text(name, { x: Math.max(half, Math.min(at, width - half)), y: bottom + 0.6 * line }),
    );
  }
  for (const [value, name] of yTicks()) {
    const at = rulers.y.pixel(value);
    grid += `M${left},${at}H${right}`;
    words.push(text(name, { x: left - 6, y: at, "text-anchor": "end" }));
  }
  const [across, down] = [(left + right) / 2, (top + bottom) / 2];
  const below = bottom + line * (hasTicks(x) ? 1.6 : 0.6);
  const turned = `translate(${left - tickRoom - line / 2},${down}) rotate(-90)`;
  const parts = [
    svg("path", { d: grid, stroke: "var(--ol-grid)" }),
    svg("path", { d: hasTicks(x) ? `M${left},${bottom}H${right}` : "", stroke: "var(--ol-muted)" }),
    ...words,
    title(x, 2 * Math.min(across, width - across), { x: across, y: below }),
    title(y, 2 * down, { transform: turned }),
  ];
  return { axes: { ...rulers, left, right, top, bottom, width }, parts };
}
