// Where the player is, and every way to move it. Nothing here touches the page.

import { lowerBound, unpack } from "./record.js";

/** @import { SceneRecord } from "./record.js" */
/** @import { Place } from "./types.js" */

/** A long stream's next stretch is fetched this many frames before it is needed. */
const LOOKAHEAD = 25;

export class Playhead {
  /**
   * @param {SceneRecord} record
   * @param {Place} place where to start; it is kept up to date, and outlives the scene
   * @param {() => void} changed
   * @param {((frame: number) => void) | null} fetch asks for a scene that holds a frame
   */
  constructor(record, place, changed, fetch) {
    this.record = record;
    this.place = place;
    this.changed = changed;
    this.fetch = fetch;
    this.asked = 0;
    /** Whether guess-first mode is hiding this frame's outcome. */
    this.concealed = false;
  }

  get guessing() {
    const { question, guide } = this.record.scene;
    return this.place.guess && (question !== "" || guide !== null);
  }

  /** Whether the frame on show only stands in for one that is on its way. */
  get waiting() {
    return this.place.frame !== this.record.frame;
  }

  get atEnd() {
    const { frame, count, step, steps, scene } = this.record;
    if (scene.frames?.knob && step) return step === steps; // the next frame is another problem
    return frame === count && !this.concealed && (step === steps || !(step || this.place.deep));
  }

  /**
   * @param {number} frame
   * @param {{ step?: number, settle?: boolean, conceal?: boolean }} [how] until a scrub settles,
   *   the nearest held frame will do
   */
  go(frame, { step = 0, settle = true, conceal = this.guessing } = {}) {
    const { record, place } = this;
    const wanted = Math.max(1, Math.min(record.count, Math.round(frame) || 1));
    record.row = record.nearest(wanted);
    const missing = record.frame !== wanted && settle && this.fetch !== null;
    record.step = missing ? 0 : Math.min(step, record.steps);
    place.frame = missing ? wanted : record.frame;
    place.step = missing ? step : record.step;
    this.concealed = conceal && !record.step;
    if (missing) this.ask(wanted);
    this.changed();
  }

  /** @param {number} frame */
  ask(frame) {
    if (this.asked !== frame) this.fetch?.(frame);
    this.asked = frame;
  }

  /**
   * Move by whole frames. An exported file goes to the next frame that it holds.
   * @param {number} frames
   * @param {{ step?: number, conceal?: boolean }} [how]
   */
  advance(frames, how) {
    const { record } = this;
    const row = Math.max(0, Math.min(record.held.length - 1, record.row + frames));
    this.go(this.fetch ? this.place.frame + frames : record.held[row], how);
    const ahead = this.place.frame + Math.sign(frames) * LOOKAHEAD;
    const exists = ahead >= 1 && ahead <= record.count;
    if (exists && !this.asked && !record.holds(ahead)) this.ask(this.place.frame);
  }

  next() {
    const { frame, step, steps } = this.record;
    if (this.concealed) this.go(frame, { conceal: false });
    else if (step < steps && (step || this.place.deep)) this.go(frame, { step: step + 1 });
    else if (!this.atEnd) this.advance(1);
  }

  previous() {
    const { frame, step } = this.record;
    if (step) this.go(frame, { step: step - 1, conceal: false });
    else if (frame > 1) this.advance(-1, { step: this.place.deep ? 1e9 : 0, conceal: false });
  }

  /** @param {boolean} inside */
  enter(inside) {
    const { frame, step } = this.record;
    this.go(frame, { step: inside ? step + 1 : 0, conceal: false });
  }

  /**
   * Jump to the next or the previous event of a kind, going round at the ends.
   * @param {string} kind
   * @param {1 | -1} direction
   */
  jump(kind, direction) {
    const packed = this.record.scene.frames?.events[kind];
    const frames = packed ? unpack(packed) : [];
    if (!frames.length) return;
    const { frame } = this.place;
    const index = direction > 0 ? lowerBound(frames, frame + 1) : lowerBound(frames, frame) - 1;
    this.go(frames[(index + frames.length) % frames.length]);
  }
}
