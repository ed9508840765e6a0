// What a visitor has done that Python has yet to answer. Nothing here touches the page.

/** @import { Pending } from "./types.js" */

export class Queue {
  /** @type {Pending[]} */
  pending = [];
  /** How many of them the last request held. */
  sent = 0;
  /** @type {unknown} the gesture that made the newest entry in the history */
  gesture;

  /**
   * Start a request with all that waits. Only a later value of the same gesture replaces one.
   * @returns {Pending[]}
   */
  take() {
    this.pending = this.pending.filter(
      ({ gesture }, i) => !gesture || gesture !== this.pending[i + 1]?.gesture,
    );
    this.sent = this.pending.length;
    return [...this.pending];
  }

  /**
   * End the request.
   * @param {(string | null)[]} trail for each event, the link that it left behind, if any
   * @returns {string[]} the entries for the history: a whole gesture makes only one
   */
  answered(trail) {
    const done = this.pending.splice(0, this.sent);
    this.sent = 0;
    return done.flatMap(({ gesture }, i) => {
      const left = trail[i];
      if (!left || (gesture && gesture === this.gesture)) return [];
      this.gesture = gesture;
      return [left];
    });
  }

  /**
   * The player was sent elsewhere, so what waits takes place there.
   * @param {{ frame: number, step: number }} place
   */
  moveTo({ frame, step }) {
    this.pending = this.pending.filter(({ event }) => event.name !== "fetch");
    for (const { event } of this.pending) Object.assign(event, { frame, step });
  }

  /**
   * Whether an event of this name, or a change of this setting, is on its way.
   * @param {string} key
   */
  holds(key) {
    return this.pending.some(({ event }) => event.name === key || key in (event.fields ?? {}));
  }
}
