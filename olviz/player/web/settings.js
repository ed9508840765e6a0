// A page's settings and downloads, for the drawers. Controls stay in place from reply to reply, so
// that they keep the focus, an open list, and whatever is being typed.

import { arrange, button, html } from "./dom.js";
import { fold, section } from "./drawer.js";
import { fileInput } from "./files.js";
import { input } from "./inputs.js";

/** @import { Input } from "./inputs.js" */
/** @import { Control, Reply } from "./types.js" */
/** @import { Visit } from "./visit.js" */

export class Settings {
  stream = html("div", { class: "ol-stack" });
  settings = html("div", { class: "ol-stack" });
  downloads = section("Download");
  /** @type {Map<string, Input & { shape: string, column: string }>} */
  inputs = new Map();
  /** @type {Map<string, HTMLDetailsElement>} */
  folds = new Map();
  /** @type {Map<string, HTMLButtonElement>} */
  files = new Map();

  /** @param {Visit} visit */
  constructor(visit) {
    this.visit = visit;
  }

  /** @param {Reply} reply */
  show({ controls, downloads, notices }) {
    const drawn = controls.filter(({ kind }) => kind !== "edit" || this.visit.host.files?.edit);
    const refused = notices.flatMap(({ cause }) => Object.keys(cause?.fields ?? {}));
    const old = this.inputs;
    this.inputs = new Map();
    /** @type {Map<Element, Element[]>} what each drawer and each fold holds */
    const contents = new Map([this.stream, this.settings].map((drawer) => [drawer, []]));
    for (const control of drawn) {
      const drawer = control.drawer === "stream" ? this.stream : this.settings;
      const parent = control.fold ? this.fold(control) : drawer;
      if (!contents.has(parent)) {
        contents.get(drawer)?.push(parent);
        contents.set(parent, [parent.children[0]]);
      }
      contents.get(parent)?.push(this.draw(control, old, refused.includes(control.key)));
    }
    for (const [parent, children] of contents) arrange(parent, children);

    const files = downloads.map(([name, label]) => this.download(name, label));
    arrange(this.downloads, [this.downloads.children[0], ...files]);
    this.downloads.hidden = !files.length;
    this.follow();
  }

  /**
   * @param {Control} control
   * @param {Settings["inputs"]} old
   * @param {boolean} refused whether its last text was, which then stays for correction
   */
  draw(control, old, refused) {
    const shape = JSON.stringify({ ...control, value: "", fold: "" });
    let found = old.get(control.key);
    const fresh = found?.shape !== shape;
    if (!found || fresh) found = { ...this.make(control), shape, column: control.column };
    this.inputs.set(control.key, found);
    const box = found.element.querySelector(".ol-text > input, .ol-textarea > textarea");
    box?.setAttribute("aria-invalid", String(refused));
    if (fresh || !(this.visit.queue.holds(control.key) || (box && refused))) {
      found.show(control.value);
    }
    return found.element;
  }

  /**
   * @param {Control} control
   * @returns {Input}
   */
  make(control) {
    const { visit } = this;
    const { kind, label, event } = control;
    if (kind === "file") return fileInput(control, visit);
    if (kind !== "button" && kind !== "edit") {
      return input(control, (action, gesture) => visit.send(action, gesture));
    }
    const press = () => (event ? visit.send(event) : visit.host.files?.edit?.(visit.link));
    return { element: button(label, press), show() {} };
  }

  /** @param {Control} control */
  fold(control) {
    const key = `${control.drawer} ${control.fold}`;
    const found = this.folds.get(key) ?? fold(control.fold);
    this.folds.set(key, found);
    return found;
  }

  /**
   * @param {string} name the file's
   * @param {string} label
   */
  download(name, label) {
    const element = this.files.get(name + label) ?? button(label);
    this.files.set(name + label, element);
    element.className = "ol-download";
    element.onclick = async () => {
      element.ariaBusy = "true";
      await this.visit.download(name);
      element.ariaBusy = "false";
    };
    return element;
  }

  /** Where the frames run through a setting, its control shows the frame's value. */
  follow() {
    const record = this.visit.player.head?.record;
    for (const [key, { column, show }] of this.inputs) {
      if (!record?.scene.data[column] || this.visit.queue.holds(key)) continue;
      show(String(Number(record.number(column).toPrecision(7))));
    }
  }
}
