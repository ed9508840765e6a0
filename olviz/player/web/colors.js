// The light palette as plain values, for Plotly and for images, which cannot read CSS variables.

import { html } from "./dom.js";

/** @type {Map<string, string>} from "var(--ol-ink)" to "rgb(27, 36, 48)" */
const values = new Map();

/** @param {string} color */
export function lightColor(color) {
  if (!values.has(color)) {
    const probe = document.body.appendChild(html("div", { class: "ol-light", hidden: "" }));
    probe.style.color = color;
    values.set(color, getComputedStyle(probe).color);
    probe.remove();
  }
  return values.get(color) ?? color;
}

/**
 * Put the variables back into what Plotly drew, so that it follows the theme, and prints light,
 * with no redraw. Colour maps have shades in between, so `pictures.css` inverts them instead.
 * @param {Element} plot
 */
export function restoreVariables(plot) {
  const variables = new Map([...values].map(([variable, value]) => [value, variable]));
  for (const element of plot.querySelectorAll(":is(path, text, rect, line)[style]")) {
    if (!(element instanceof SVGElement)) continue;
    if (element.closest(".heatmaplayer, .contourlayer, .cbfills, .cblines")) continue;
    const { style } = element;
    style.fill = variables.get(style.fill) ?? style.fill;
    style.stroke = variables.get(style.stroke) ?? style.stroke;
  }
}
