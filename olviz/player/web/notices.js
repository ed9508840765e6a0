// Messages from Python, and signs of life while it works. All of it is plain text.

import { button, html, write } from "./dom.js";

/** @import { Line } from "./line.js" */
/** @import { Action, Notice } from "./types.js" */

/** Milliseconds before a wait is worth a word. */
const QUIET = 400;

export class Notices {
  above = html("div");
  /** @type {HTMLElement[]} */
  beside = [];
  words = html("span");
  bar = html("progress", { max: 1, "aria-label": "Progress" });
  status = html("div", { class: "ol-status", role: "status", hidden: "" }, this.words, this.bar);
  element = html("div", { class: "ol-notices" }, this.above, this.status);
  /** When the wait began, or 0. */
  since = 0;
  doing = "";
  behind = false;
  /** @type {ReturnType<typeof setInterval> | undefined} */
  clock;

  /**
   * @param {(event: Action) => void} send
   * @param {Line} line
   */
  constructor(send, line) {
    this.send = send;
    this.line = line;
  }

  /**
   * A refusal stands beside its button if that is far down the page. The rest stand on top.
   * @param {Notice[]} notices
   * @param {HTMLElement} [player]
   */
  show(notices, player) {
    for (const old of this.beside.splice(0)) old.remove();
    this.above.replaceChildren();
    for (const notice of notices) {
      const box = this.box(notice);
      const sender = notice.cause && player && senderOf(notice.cause, player);
      if (sender) {
        (sender.closest("p, table, .ol-toolbar") ?? sender).after(box);
        this.beside.push(box);
      } else this.above.append(box);
      if (notice.cause) box.scrollIntoView({ block: "nearest" });
    }
  }

  /** @param {Notice} notice */
  box({ text, alert, remedies }) {
    const buttons = remedies.map(({ label, event }) => button(label, () => this.send(event)));
    buttons[0]?.classList.add("ol-primary");
    const box = html("div", { class: "ol-notice", role: alert ? "alert" : "status" }, text);
    if (buttons.length) box.append(html("div", { class: "ol-toolbar" }, ...buttons));
    return box;
  }

  /**
   * @param {boolean} waiting
   * @param {boolean} behind whether an older picture stays on show meanwhile
   */
  wait(waiting, behind) {
    this.behind = behind;
    clearInterval(this.clock);
    this.since = waiting ? performance.now() : 0;
    this.progress(0, "");
    if (waiting) this.clock = setInterval(() => this.tell(), QUIET);
    else this.status.hidden = true;
  }

  /** @type {(share: number, words: string) => void} */
  progress = (share, words) => {
    this.doing = words;
    if (share) this.bar.value = share;
    else this.bar.removeAttribute("value");
  };

  tell() {
    const seconds = Math.floor((performance.now() - this.since) / 1000);
    const lost = !this.line.up && (this.line.wire.absent ?? "");
    const lead = this.behind ? "The picture is behind. " : "";
    const doing = `${lead}${this.doing || "Computing…"}${seconds ? ` (${seconds} s)` : ""}`;
    const offline = "Waiting for the server. What you do is kept, and sent when it is back.";
    write(this.words, this.line.up ? doing : lost || offline);
    this.status.hidden = false;
  }
}

/**
 * @param {Action} event
 * @param {HTMLElement} player
 */
function senderOf({ name, value }, player) {
  const controls = player.querySelectorAll(`.ol-more [data-action="${CSS.escape(name)}"]`);
  return [...controls].find((found) => !("value" in found) || found.value === value);
}
