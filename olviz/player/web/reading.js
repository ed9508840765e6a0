// An article: text at once, and figures that come to life as they come near.

import { html } from "./dom.js";
import { template } from "./template.js";

/** @import { Player } from "./player.js" */
/** @import { Embedded, Stage } from "./types.js" */

export class Reading {
  /** @type {Map<Element, Embedded | undefined>} */
  figures = new Map();
  printing = false;

  /**
   * @param {string} markup
   * @param {Player} player
   * @param {Stage} stage
   */
  constructor(markup, player, stage) {
    this.markup = markup;
    this.player = player;
    this.element = template(markup, stage, html("article", { class: "ol-article" })).element;
    // A margin around the window would not reach into a host's own scrolling box.
    const near = { rootMargin: "500px", scrollMargin: "500px" };
    this.observer = new IntersectionObserver((entries) => {
      for (const { target, isIntersecting } of entries) if (isIntersecting) this.start(target);
    }, near);
    for (const figure of this.element.querySelectorAll(".ol-figure")) this.observer.observe(figure);
    addEventListener("beforeprint", () => this.startAll(), { signal: player.listeners.signal });
  }

  /** @param {Element} figure */
  start(figure) {
    if (this.figures.has(figure) || !(figure instanceof HTMLElement)) return;
    this.figures.set(figure, this.player.host.embed?.(figure));
    this.theme();
  }

  startAll() {
    for (const figure of this.element.querySelectorAll(".ol-figure")) this.start(figure);
  }

  /** Print it whole, with every figure drawn and every fold open. */
  async print() {
    this.printing = true;
    this.startAll();
    this.theme();
    for (const fold of this.element.querySelectorAll(":scope > details")) {
      fold.setAttribute("open", "");
    }
    do await new Promise((done) => setTimeout(done, 200));
    while (this.element.querySelector(".ol-asking, [aria-busy=true]"));
    print();
    this.printing = false;
    this.theme();
  }

  theme() {
    const theme = this.player.root.dataset.theme === "dark" && !this.printing ? "dark" : "light";
    for (const figure of this.figures.values()) figure?.theme(theme);
  }

  close() {
    this.observer.disconnect();
    for (const figure of this.figures.values()) figure?.destroy();
  }
}
