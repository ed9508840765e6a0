// A drag of a knob or a handle. It lasts through many scenes, whose pictures keep their axes
// while the pointer is down, and show the curves from before the drag in a faint copy.

/** @import { Mark } from "./picture-types.js" */
/** @import { Player } from "./player.js" */
/** @import { SceneRecord } from "./record.js" */
/** @import { Memory } from "./types.js" */

/**
 * The solid curves, without their names. An earlier bound would seem to be broken by a new curve.
 * @param {Mark[]} marks
 */
export function keptAfterADrag(marks) {
  return marks
    .filter((mark) => mark.kind === "Curve" && !mark.filled && mark.dash === "solid")
    .map((curve) => ({ ...curve, name: "" }));
}

export class Drag {
  /** @type {object | undefined} */
  gesture;
  /** @type {Map<string, Memory>} the panels as they stood when it began */
  before = new Map();
  /** @type {SceneRecord | undefined} */
  record;
  pressed = false;
  held = false;

  /**
   * @param {Player} player
   * @param {AbortSignal} signal
   */
  constructor(player, signal) {
    this.player = player;
    const press = () => Object.assign(this, { pressed: true });
    addEventListener("pointerdown", press, { capture: true, signal });
    addEventListener("pointerup", () => this.release(), { signal });
    addEventListener("pointercancel", () => this.release(), { signal });
  }

  /**
   * Hear of an action. Those of one drag have the same gesture, and others have none.
   * @param {object} [gesture]
   */
  note(gesture) {
    if (!gesture) return this.forget();
    if (gesture === this.gesture) return;
    const { memories, head } = this.player;
    this.before = new Map([...memories].map(([key, memory]) => [key, { ...memory }]));
    Object.assign(this, { gesture, record: head?.record, held: this.pressed });
  }

  /** The axes may now fit the new curves. */
  release() {
    const { held } = this;
    this.pressed = this.held = false;
    if (held) this.player.choose({});
  }

  forget() {
    this.before = new Map();
    this.gesture = this.record = undefined;
    this.held = false;
  }
}
