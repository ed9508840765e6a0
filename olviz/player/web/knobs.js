// Settings under the picture. They are the drawers' controls made small, and stay in place too.

import { arrange, html } from "./dom.js";
import { input } from "./inputs.js";

/** @import { Input } from "./inputs.js" */
/** @import { Control, Host } from "./types.js" */

export class Knobs {
  element = html("div", { class: "ol-knobs", role: "group", "aria-label": "Knobs" });
  /** @type {Map<string, Input>} by their controls' shapes */
  inputs = new Map();

  /** @param {Host} host */
  constructor(host) {
    this.host = host;
  }

  /** @param {Control[]} controls */
  show(controls) {
    const { send, awaits } = this.host;
    const old = this.inputs;
    this.inputs = new Map();
    for (const control of controls) {
      const shape = JSON.stringify({ ...control, value: "" });
      const knob = old.get(shape) ?? (send ? input(control, send, true) : fixed(control));
      if (!old.has(shape) || !awaits?.(control.key)) knob.show(control.value);
      this.inputs.set(shape, knob);
    }
    const elements = [...this.inputs.values()].map(({ element }) => element);
    arrange(this.element, elements);
    this.element.hidden = !controls.length;
  }
}

/**
 * With no Python to ask, a knob is only its value in words.
 * @param {Control} control
 * @returns {Input}
 */
function fixed({ kind, label, options }) {
  const names = new Map(options.map(([value, name]) => [value, name]));
  if (kind === "flag") names.set("0", "off").set("1", "on");
  const output = html("b");
  return {
    element: html("div", { class: "ol-setting" }, label, output),
    show(value) {
      output.textContent = names.get(value) || value;
    },
  };
}
