// The visit inside Streamlit, which routes the address and draws the table editor (`hosts/app/`).

import { AddressBar } from "./address.js";
import { html, load, loadFont, plotlyFrom } from "./dom.js";
import { post } from "./files.js";
import { Line, socketWire } from "./line.js";
import { Navigation } from "./navigation.js";
import { Visit } from "./visit.js";

/**
 * @typedef {object} Component
 * @property {Data} data
 * @property {(name: string, value: object) => void} setTriggerValue
 * @typedef {object} Data
 * @property {string[][]} menu
 * @property {number} mostMB the largest file that the server takes
 * @property {{ id: string, event: import("./types.js").Action } | null} edited the editor's result
 */

const root = new URL("../../", import.meta.url);
/** @param {string} name */
const beside = (name) => new URL(name, import.meta.url).href;
const styled = load(html("link", { rel: "stylesheet", href: beside("player.css") })).then(loadFont);
const token = tabSecret();
const address = new AddressBar(root.pathname.slice(0, -1));
const line = new Line((line) => socketWire(new URL("_olviz/line", root), token, line));
/** @type {Component} */
let component;
let lastEdit = "";

const visit = new Visit({
  root,
  line,
  history: address,
  plotly: plotlyFrom(beside("plotly.min.js")),
  href: (link) => address.url(link),
  files: {
    send: (file) => post(file, { root, token, mostMB: component.data.mostMB, isUp: () => line.up }),
    edit: (link) => component.setTriggerValue("edit", { token, link }),
  },
});

// History has one writer. Streamlit's own entries would pair one page with another's settings.
history.pushState = history.replaceState = () => {};
address.listen((link) => visit.open(link));

/** It lasts as long as the tab, and names the visitor's files on the server. */
function tabSecret() {
  const fresh = crypto.getRandomValues(new Uint32Array(6)).join("-");
  try {
    sessionStorage.olviz ??= fresh;
    return String(sessionStorage.olviz);
  } catch {
    return fresh; // the browser's settings forbid storage
  }
}

/** @param {string[][]} menu */
async function start(menu) {
  await styled;
  const shell = new Navigation(visit, menu);
  document.body.classList.add("ol-window");
  document.body.prepend(shell.element);
  shell.theme.apply();
  visit.open(address.link);
  followFiles();
  // Fetch it while the first scene is on its way. The front page has no chart to wait for.
  if (address.link !== "/") visit.host.plotly();
}

/** Show the page anew whenever a file that `--learner` names is saved. */
async function followFiles() {
  const version = async () =>
    /** @type {{ version?: string }} */ (await line.ask("version", { version: true })).version;
  for (let seen = await version(); seen; ) {
    await new Promise((done) => setTimeout(done, 1000));
    const now = document.hidden ? seen : await version();
    if (now === seen || line.waiting.has(visit.channel)) continue;
    seen = now;
    if (visit.address === "write")
      visit.open(visit.page); // at the round where the new runs part
    else visit.ask();
  }
}

/**
 * Streamlit calls this whenever its script has sent new data.
 * @param {Component} given
 */
export function render(given) {
  const { menu, edited } = given.data;
  if (!component) start(menu);
  component = given;
  if (visit.reply) document.title = `${visit.reply.menu} · olviz`;
  if (edited && edited.id !== lastEdit) visit.send(edited.event);
  lastEdit = edited?.id ?? "";
}
