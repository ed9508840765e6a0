// A chart or a sketch in its frame, under its title and key.

import { chartSurface } from "./chart.js";
import { html } from "./dom.js";
import { legend } from "./legend.js";
import { sketchSurface } from "./sketch.js";
import { template } from "./template.js";

/** @import { Axes, Chart, Sketch } from "./picture-types.js" */
/** @import { Stage, Widget } from "./types.js" */
/** @typedef {Widget & { axes(): Axes | null }} Surface */

/**
 * @param {Chart | Sketch} panel
 * @param {Stage} stage
 * @param {string} key
 * @returns {Widget}
 */
export function picture(panel, stage, key) {
  const title = template(panel.title, stage, html("div", { class: "ol-title" }));
  const surface =
    panel.kind === "Chart" ? chartSurface(panel, stage, key) : sketchSurface(panel, stage, key);
  surface.element.classList.add("ol-surface");
  const caption = html("figcaption", {}, title.element, ...legend(panel));
  const element = html("figure", {}, caption, surface.element);

  if (panel.action && stage.act) {
    surface.element.classList.add("ol-scrubs");
    surface.element.onclick = (event) => {
      const axes = surface.axes();
      const box = surface.element.getBoundingClientRect();
      const [x, y] = [event.clientX - box.left, event.clientY - box.top];
      if (event.target instanceof Element && event.target.closest(".ol-handle")) return;
      if (!axes || x < axes.left || x > axes.right || y < axes.top || y > axes.bottom) return;
      stage.act?.({ name: panel.action, x: axes.x.value(x), y: axes.y.value(y) });
    };
  }
  return {
    element,
    update() {
      title.update();
      surface.update();
    },
  };
}
