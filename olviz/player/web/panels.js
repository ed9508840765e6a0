// Laying panels out in rows and columns.

import { html } from "./dom.js";
import { picture } from "./picture.js";
import { definePracticeElements } from "./practice.js";
import { template } from "./template.js";

/** @import { Group, Panel, Stage, Text, Widget } from "./types.js" */

if ("customElements" in globalThis) definePracticeElements();

/**
 * @param {Panel} panel
 * @param {Stage} stage
 * @param {string} key its place in the scene, by which it finds its predecessor's memory
 * @returns {Widget}
 */
export function build(panel, stage, key) {
  if (panel.kind === "Omitted") return { element: html("div", { hidden: "" }), update() {} };
  const { element, update } =
    "panels" in panel
      ? group(panel, stage, key)
      : panel.kind === "Text"
        ? text(panel, stage, key)
        : picture(panel, stage, key);
  element.classList.add("ol-panel", panel.size ? "ol-shares" : "ol-natural");
  element.style.setProperty("--ol-share", String(panel.size));
  if (panel.name) element.dataset.panel = panel.name;
  if (panel.height) element.style.minHeight = `${panel.height * stage.zoom}px`;
  return {
    element,
    update() {
      if (!element.toggleAttribute("hidden", !stage.record.any(panel.when))) update();
    },
  };
}

/**
 * Let an element grow but never shrink, so that the pictures around it stay still.
 * @param {HTMLElement} element
 * @param {Stage} stage
 * @param {string} key
 */
export function keepTallest(element, stage, key) {
  const memory = stage.memory(key);
  if (stage.drag.gesture) element.style.minHeight = `${memory.height ?? 0}px`;
  stage.watch(element, () => {
    if (memory.width !== element.offsetWidth) element.style.minHeight = "";
    memory.width = element.offsetWidth;
    memory.height = element.getBoundingClientRect().height;
    element.style.minHeight = `${memory.height}px`;
  });
}

/**
 * @param {Group} panel
 * @param {Stage} stage
 * @param {string} key
 * @returns {Widget}
 */
function group(panel, stage, key) {
  const children = panel.panels.map((child, n) => build(child, stage, `${key} ${n}`));
  const kind = panel.kind === "Row" ? "ol-row" : "ol-column";
  return {
    element: html("div", { class: kind }, ...children.map(({ element }) => element)),
    update() {
      for (const child of children) child.update();
    },
  };
}

/**
 * @param {Text} panel
 * @param {Stage} stage
 * @param {string} key
 */
function text(panel, stage, key) {
  const title = panel.title ? `<div class="ol-title">${panel.title}</div>` : "";
  const widget = template(title + panel.html, stage, html("div", { class: "ol-text" }));
  // Text that has a fixed share of the stage may scroll, which the keyboard must be able to do.
  if (panel.size) widget.element.tabIndex = 0;
  else keepTallest(widget.element, stage, key);
  return widget;
}
