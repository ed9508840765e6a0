// A step as a short movement. Only marks move: text always shows the frame that was asked for.

import { between, formerPose, shapesOf } from "./poses.js";

/** @import { Axes, Mark, PictureMemory, Pose, Shown } from "./picture-types.js" */
/** @import { Stage } from "./types.js" */

const MILLISECONDS = 200;
/** At more frames a second than this, one movement would run into the next. */
const FASTEST_PLAY = 4;

/**
 * Whether a change of place is one frame or one step inside a frame, in either direction.
 * @param {{ frame: number, step: number }} from
 * @param {{ frame: number, step: number }} to
 */
export function isStep(from, to) {
  if (from.frame !== to.frame) return Math.abs(to.frame - from.frame) === 1;
  return Math.abs(to.step - from.step) === 1;
}

export class Motion {
  /** @type {Pose[] | null} where the movement under way began */
  from = null;
  /** @type {Pose[]} */
  to = [];
  began = 0;

  /**
   * @param {Stage} stage
   * @param {PictureMemory} memory it outlives the scene, since a move in a game makes a new one
   * @param {(poses: Pose[]) => void} render
   */
  constructor(stage, memory, render) {
    this.stage = stage;
    this.memory = memory;
    this.render = render;
  }

  /**
   * Show the current frame's poses: by a movement after a step, and otherwise at once.
   * @param {Mark[]} marks
   * @param {Pose[]} poses
   * @param {Axes} axes
   */
  show(marks, poses, axes) {
    const { frame, step } = this.stage.record;
    const [before, now] = [this.memory.shown, { frame, step, marks, poses }];
    const wasMoving = this.from !== null;
    [this.memory.shown, this.to] = [now, poses];
    if (before && (before.frame !== frame || before.step !== step)) {
      this.from = this.wanted(before, now) ? this.starts(before, now, axes) : null;
      // The first paint is one screen refresh along, so that it already shows the key's effect.
      this.began = performance.now() - 16;
    }
    this.paint();
    if (this.from && !wasMoving) this.stage.await(this.run());
  }

  /**
   * @param {Shown} before
   * @param {Shown} now
   */
  wanted(before, now) {
    const { pressed, player } = this.stage.drag;
    if (pressed || (player.playing && player.speed > FASTEST_PLAY)) return false;
    return isStep(before, now) && !matchMedia("(prefers-reduced-motion: reduce)").matches;
  }

  /**
   * @param {Shown} before
   * @param {Shown} now
   * @param {Axes} axes
   */
  starts(before, now, axes) {
    const forward = (now.frame - before.frame || now.step - before.step) > 0;
    const sameMarks = `${before.marks.map((m) => m.kind)}` === `${now.marks.map((m) => m.kind)}`;
    return now.marks.map((mark, n) => {
      if (forward && mark.moves_from?.length) {
        return {
          ...now.poses[n],
          shapes: shapesOf(mark, axes, this.stage.record, mark.moves_from),
        };
      }
      return sameMarks ? formerPose(before, n) : now.poses[n];
    });
  }

  async run() {
    while (this.from) {
      await new Promise(requestAnimationFrame);
      if (this.from) this.paint();
    }
  }

  paint() {
    const time = (performance.now() - this.began) / MILLISECONDS;
    const { shown } = this.memory;
    // Once the next scene has drawn this picture, what is shown is no longer ours.
    if (time >= 1 || shown?.poses !== this.to) this.from = null;
    const { from, to } = this;
    if (!from || !shown) return this.render(to);
    const eased = 1 - (1 - time) ** 2;
    this.render(to.map((pose, n) => between(shown.marks[n], from[n], pose, eased)));
  }
}
