// A visit in its shell. It adds what needs Python: the menu, tabs, the stream and the settings.

import { arrange, button, html, set, write } from "./dom.js";
import { acceptDrops } from "./files.js";
import { menu } from "./menu.js";
import { Settings } from "./settings.js";
import { Shell } from "./shell.js";

/** @import { Action, Reply } from "./types.js" */
/** @import { Visit } from "./visit.js" */

export class Navigation extends Shell {
  tabs = html("div", { class: "ol-tabs", role: "group", "aria-label": "Pictures" });
  streamRow = html("div", { class: "ol-stream", hidden: "" });
  /** @type {Map<string, HTMLButtonElement>} tabs and chips, which keep the focus between replies */
  buttons = new Map();

  /**
   * @param {Visit} visit
   * @param {string[][]} pages each one's address, name and section
   */
  constructor(visit, pages) {
    super(visit.player, visit.element, (theme) => visit.theme(theme));
    this.visit = visit;
    this.menu = menu(visit, pages);
    this.stream = this.drawers.add("Stream");
    this.controls = new Settings(visit);
    this.header.prepend(this.menu.element);
    this.heading.append(this.tabs, this.streamRow);
    this.stream.body.append(this.controls.stream);
    this.options.about.after(this.controls.settings);
    this.share.body.append(this.controls.downloads);
    visit.observers.add((reply) => this.show(reply));
    visit.player.root.addEventListener("ol-moved", () => this.controls.follow());
    if (!visit.host.embedded) acceptDrops(visit, this.element);
  }

  /** @param {Reply} reply */
  show(reply) {
    const guided = Boolean(reply.scene?.guide); // a lesson chooses the picture and the stream
    this.menu.show(reply.page);
    this.controls.show(guided ? { ...reply, controls: [] } : reply);
    const old = this.buttons;
    this.buttons = new Map();
    /** @type {(kind: string, label: string, event: Action) => HTMLButtonElement} */
    const sender = (kind, label, event) => {
      const found = old.get(kind + label) ?? set(button(label), { class: kind });
      found.onclick = () => this.visit.send(event);
      this.buttons.set(kind + label, found);
      return found;
    };

    const tabs = reply.tabs.map(({ label, current, event }) =>
      set(sender("ol-tab", label, event), { "aria-current": String(current) }),
    );
    arrange(this.tabs, tabs);
    this.tabs.hidden = guided || tabs.length < 2;

    const name = reply.stream?.name ?? "Stream";
    const chips = (reply.stream?.transforms ?? []).map(({ label, event }) =>
      set(sender("ol-chip", label, event), { "aria-label": `Remove ${label}`, title: "Remove" }),
    );
    write(set(this.stream.button, { title: `${name}: generate, upload or rescale` }), name);
    arrange(this.streamRow, [this.stream.button, ...chips]);
    this.streamRow.hidden = guided || !(reply.stream || this.controls.stream.hasChildNodes());
    if (this.streamRow.hidden && this.drawers.open === this.stream) this.drawers.close();
    if (!this.visit.host.embedded) document.title = `${reply.menu} · olviz`;
  }
}
