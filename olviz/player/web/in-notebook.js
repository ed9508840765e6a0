// The visit in a notebook's cell. `hosts/notebook/widget.py` is the other end.

import { plotlyFrom } from "./dom.js";
import { Line } from "./line.js";
import { Navigation } from "./navigation.js";
import { Visit } from "./visit.js";

/**
 * @typedef {object} Model anywidget's
 * @property {(name: string) => string} get
 * @property {(name: string, value: string) => void} set
 * @property {() => void} save_changes
 * @property {(message: object) => void} send
 * @property {(event: string, listener: (message: any) => void) => void} on
 */

/** @type {import("./types.js").Plotly | undefined} */
let loaded;

/**
 * @param {Model} model
 * @param {HTMLElement} cell
 * @param {string[][]} menu
 * @param {() => Promise<string>} fetchPlotly gives its URL
 */
export function mount(model, cell, menu, fetchPlotly) {
  const view = Math.random(); // one widget can be shown in several cells
  const line = new Line(() => ({ send: (message) => model.send({ ...message, view }) }));
  model.on("msg:custom", (message) => {
    if (message.view === view) line.receive(JSON.parse(message.answer));
  });
  line.report(true);

  let written = model.get("link");
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  /** @param {string} link */
  function replace(link) {
    clearTimeout(timer);
    written = link;
    model.set("link", link);
    model.save_changes();
  }
  /** @param {string} link */
  function keep(link) {
    clearTimeout(timer);
    timer = setTimeout(replace, 100, link);
  }
  /** @type {Promise<import("./types.js").Plotly> | undefined} */
  let loading;
  async function plotly() {
    if (!loaded) loading ??= fetchPlotly().then((src) => plotlyFrom(src)());
    loaded ??= await loading;
    return /** @type {import("./types.js").Plotly} */ (loaded);
  }
  const visit = new Visit({
    ...{ root: new URL(location.href), line, plotly, embedded: true },
    history: { keep, replace, leave() {} },
  });
  const shell = new Navigation(visit, menu);
  shell.element.classList.add("ol-cell");
  shell.element.dataset.lmSuppressShortcuts = "true";
  shell.element.addEventListener("keydown", (event) => event.stopPropagation());
  cell.replaceChildren(shell.element);

  shell.theme.isDark = () => document.body.dataset.jpThemeLight === "false";
  const themes = new MutationObserver(() => shell.theme.apply());
  themes.observe(document.body, { attributeFilter: ["data-jp-theme-light"] });
  shell.theme.apply();
  model.on("change:link", () => model.get("link") !== written && visit.open(model.get("link")));
  visit.open(written);
  return () => {
    themes.disconnect();
    visit.destroy();
  };
}
