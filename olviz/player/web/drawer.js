// The drawers beside the picture. One is open at a time, and the picture makes room for it.

import { html, iconButton, set } from "./dom.js";

const CROSS =
  "M6.4 5L5 6.4l5.6 5.6L5 17.6 6.4 19l5.6-5.6 5.6 5.6 1.4-1.4-5.6-5.6L19 6.4 17.6 5 12 10.6z";

/**
 * @typedef {object} Drawer
 * @property {HTMLButtonElement} button opens and closes it
 * @property {HTMLElement} element
 * @property {HTMLElement} body
 */

export class Drawers {
  element = html("div", { class: "ol-drawers" });
  /** @type {Drawer | null} */
  open = null;

  /**
   * @param {string} name
   * @param {() => void} [opened]
   * @returns {Drawer}
   */
  add(name, opened) {
    const named = { "data-drawer": name.toLowerCase() };
    const button = html("button", { type: "button", "aria-expanded": "false", ...named }, name);
    const close = iconButton(`Close ${name}`, CROSS, () => this.close());
    const head = html("header", {}, html("h2", {}, name), close);
    const body = html("div", { class: "ol-stack" });
    const attributes = { class: "ol-drawer", "aria-label": name, tabindex: -1, hidden: "" };
    const element = html("aside", { ...attributes, ...named }, head, body);
    const drawer = { button, element, body };
    button.onclick = () => {
      const wasOpen = this.open === drawer;
      this.close();
      if (wasOpen) return;
      this.open = drawer;
      set(button, { "aria-expanded": "true" });
      element.hidden = false;
      element.focus({ preventScroll: true });
      opened?.();
    };
    this.element.append(element);
    return drawer;
  }

  close() {
    if (!this.open) return;
    const { button, element } = this.open;
    if (element.contains(document.activeElement)) button.focus({ preventScroll: true });
    set(button, { "aria-expanded": "false" });
    element.hidden = true;
    this.open = null;
  }
}

/**
 * A part of a drawer that opens under its name.
 * @param {string} name
 * @param {Node[]} children
 */
export function fold(name, ...children) {
  return html("details", { class: "ol-fold" }, html("summary", {}, name), ...children);
}

/**
 * A part of a drawer under a heading.
 * @param {string} name
 * @param {Node[]} children
 */
export function section(name, ...children) {
  return html("section", { class: "ol-stack" }, html("h3", {}, name), ...children);
}
