// Where marks are, in pixels: in a frame, and on the way from one frame to the next.

import { broadcastLength, entry } from "./record.js";

/** @import { SceneRecord } from "./record.js" */
/** @import { Axes, Mark, Pose, Shape, Shown } from "./picture-types.js" */

/** @param {Mark} mark */
function coordinatesOf(mark) {
  return "x2" in mark ? [mark.x, mark.y, mark.x2, mark.y2] : [mark.x, mark.y];
}

/**
 * A hundredth of a pixel keeps paths short, and the early rounds of a long curve apart.
 * @param {number} pixel
 */
function rounded(pixel) {
  return Math.round(100 * pixel) / 100;
}

/**
 * Whether a mark's shapes are the same in every frame.
 * @param {Mark} mark
 */
export function isFixed(mark) {
  return !mark.when && !mark.first && coordinatesOf(mark).every((v) => typeof v !== "string");
}

/**
 * The shapes that the current frame draws.
 * @param {Mark} mark
 * @param {Axes} axes
 * @param {SceneRecord} record
 */
export function shapesOf(mark, axes, record, values = coordinatesOf(mark)) {
  /** @type {Shape[]} */
  const shapes = [];
  const wanted = record.test(mark.when);
  if (wanted === 0) return shapes;
  const coordinates = values.map((value) => record.get(value));
  const most = mark.first ? record.number(mark.first) : Number.POSITIVE_INFINITY;
  const length = Math.min(broadcastLength(...coordinates), most);
  for (let index = 0; index < length; index++) {
    if (!entry(wanted, index)) continue;
    const at = coordinates.map((numbers, i) => {
      const pixel = (i % 2 ? axes.y : axes.x).pixel(entry(numbers, index));
      // An endless line need only leave the picture. Any other must keep its slope.
      const reach = Math.abs(pixel) > 1e200 ? 1e4 : 1e7;
      return rounded(Math.max(-reach, Math.min(reach, pixel)));
    });
    if (!at.some(Number.isNaN)) shapes.push({ index, at });
  }
  return shapes;
}

/**
 * Where mark n was. A shape that passes between marks of the same coordinates, as a bar does
 * when it changes colour, is found in the mark that had it.
 * @param {Shown} before
 * @param {number} n
 * @returns {Pose}
 */
export function formerPose({ marks, poses }, n) {
  const mark = marks[n];
  if (!mark.when || mark.kind === "Curve") return poses[n];
  /** @param {Mark} other */
  const key = (other) => other.when && JSON.stringify([other.kind, coordinatesOf(other)]);
  const own = key(mark);
  const shapes = poses.flatMap((pose, i) => (key(marks[i]) === own ? pose.shapes : []));
  return { ...poses[n], shapes };
}

/**
 * The pose that lies a `share` of the way between two. A shape that is new stands where it
 * belongs at once, one that has gone is not drawn, and a curve moves only if it keeps its points.
 * @param {Mark} mark
 * @param {Pose} from
 * @param {Pose} to
 * @param {number} share
 * @returns {Pose}
 */
export function between(mark, from, to, share) {
  /** @type {(start: number, end: number) => number} */
  const mix = (start, end) => (Number.isFinite(end - start) ? start + share * (end - start) : end);
  const until = mix(from.until, to.until);
  const unlike = mark.kind === "Curve" && from.shapes.length !== to.shapes.length;
  if (unlike || from.shapes === to.shapes) return { shapes: to.shapes, until };
  const starts = new Map(from.shapes.map(({ index, at }) => [index, at]));
  const shapes = to.shapes.map(({ index, at }) => {
    const start = starts.get(index) ?? at;
    return { index, at: at.map((end, i) => mix(start[i], end)) };
  });
  return { shapes, until };
}

/**
 * The point at which a curve ends, stops growing, or leaves the axes for the last time.
 * @param {Pose} pose
 * @param {Pick<Axes, "left" | "right" | "top" | "bottom">} axes
 * @returns {number[] | undefined}
 */
export function curveEnd({ shapes, until }, { left, right, top, bottom }) {
  const [low, high] = [
    [left - 1, top - 1],
    [Math.min(right + 1, rounded(until) + 1e-4), bottom + 1],
  ];
  for (let i = shapes.length - 1; i >= 0; i--) {
    const end = shapes[i].at;
    const start = shapes[i - 1]?.index === shapes[i].index - 1 ? shapes[i - 1].at : end;
    // The part of this stretch that is in sight, as shares of its length (Liang and Barsky).
    let [enters, leaves] = [0, 1];
    for (const k of [0, 1]) {
      const shares = [low[k], high[k]].map((edge) => (edge - start[k]) / (end[k] - start[k]));
      enters = Math.max(enters, Math.min(...shares));
      leaves = Math.min(leaves, Math.max(...shares));
    }
    if (enters <= leaves) return start.map((pixel, k) => pixel + leaves * (end[k] - pixel));
  }
  return undefined;
}
