// What stands around the player in every host and in an exported file: the bar, the question's
// row, the drawers, and the theme.

import { html, write } from "./dom.js";
import { Drawers } from "./drawer.js";
import { options } from "./options.js";
import { share } from "./share.js";
import { Theme } from "./theme.js";

/** @import { Player } from "./player.js" */

export class Shell {
  drawers = new Drawers();
  question = html("h1");
  heading = html("div", { class: "ol-heading" }, this.question);

  /**
   * @param {Player} player
   * @param {HTMLElement} content the player's root, or what holds it
   * @param {(theme: "light" | "dark") => void} paint gives the content a theme
   */
  constructor(player, content, paint) {
    const { signal } = player.listeners;
    this.player = player;
    this.element = html("div", { class: "ol-part ol-shell" });
    this.theme = new Theme((theme) => {
      this.element.dataset.theme = theme;
      paint(theme);
    }, signal);
    this.sharing = share(player);
    this.options = options(player, this.theme);
    this.share = this.drawers.add("Share", () => this.sharing.show());
    this.settings = this.drawers.add("Settings");
    this.share.body.append(this.sharing.element);
    this.settings.body.append(this.options.element);

    const tools = html("div", { class: "ol-tools" }, this.share.button, this.settings.button);
    this.header = html("header", {}, tools, this.heading);
    this.element.append(this.header, html("main", {}, content, this.drawers.element));
    this.element.addEventListener("keydown", ({ key }) => key === "Escape" && this.drawers.close());
    addEventListener("beforeprint", () => this.noteSize(), { signal });
    player.observers.add(() => this.follow());
    player.root.addEventListener("ol-moved", () => {
      if (this.drawers.open === this.share) this.sharing.show();
    });
  }

  /** Pictures are not laid out again for a printer, so `shell.css` reduces the screen to fit. */
  noteSize() {
    const { style, offsetWidth, offsetHeight } = this.element;
    style.setProperty("--ol-width", String(offsetWidth));
    style.setProperty("--ol-height", String(offsetHeight));
  }

  /** Take on the scene and the switches that the player now has. */
  follow() {
    const { place, scene, title } = this.player;
    const { classList } = this.element;
    const presenting = place.present && scene !== null;
    if (presenting && !classList.contains("ol-presenter")) this.drawers.close();
    classList.toggle("ol-presenter", presenting);
    classList.toggle("ol-bare", place.embed);
    classList.toggle("ol-reading", Boolean(scene?.document));
    write(this.question, scene?.guide?.title ?? title);
    this.heading.hidden = Boolean(scene?.document);
    this.options.show();
  }
}
