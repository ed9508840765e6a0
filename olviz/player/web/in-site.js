// The visit on the static site: recorded answers at once, and Python in a worker for the rest.

import { AddressBar } from "./address.js";
import { button, html, loadFont, plotlyFrom } from "./dom.js";
import { defineEditor } from "./editor.js";
import { tooLarge } from "./files.js";
import { Line } from "./line.js";
import { Navigation } from "./navigation.js";
import { findRecord, recordedReply } from "./records.js";
import { Visit } from "./visit.js";

/** @import { Action, Uploaded } from "./types.js" */
/** @typedef {{ id: number, channel: string, link?: string, events?: Action[], figure?: boolean }} Message */

/** @param {string} name */
const beside = (name) => new URL(name, import.meta.url).href;
const root = new URL("../", import.meta.url);
const site = await (await fetch(beside("site.json"))).json();
const address = new AddressBar(root.pathname.slice(0, -1), history, true);
const trouble = html("div", { class: "ol-notice", role: "status", hidden: "" });

/** @type {Worker | undefined} */
let worker;
let [ready, failure] = [false, ""];
/** @type {Map<string, Message>} for each channel, what waits for Python to start */
const early = new Map();
/** @type {Map<string, string>} for each channel, a URL that lasts while its answer is wanted */
const wanted = new Map();
/** @type {{ name: string, content: ArrayBuffer }[]} the visitor's files, for the next worker */
const files = [];
const MOST_MB = 20;

const plotly = plotlyFrom(beside("plotly.min.js"));
/** It shows while an answer is slow, once the visitor's own code may be the reason. */
const stopButton = button("Stop my code", stop);

const line = new Line(() => ({ send: (message) => send(/** @type {Message} */ (message)) }));
const visit = new Visit({
  root,
  line,
  history: address,
  plotly: () =>
    plotly().catch((error) => {
      reportFault(beside("plotly.min.js"));
      throw error;
    }),
  href: (link) => address.url(link),
  files: { send: addFile },
});
visit.observers.add(startSoon);
const shell = new Navigation(visit, site.menu);
visit.notices.element.prepend(trouble);
defineEditor({ run, stop }, root.pathname);
document.body.classList.add("ol-window");
document.body.append(shell.element);
shell.theme.apply();
await loadFont();
address.listen((link) => visit.open(link));
line.report(true);
visit.open(address.link);

/**
 * @param {Message} message
 * @param {boolean} [recorded] whether a record may answer it
 * @returns {void}
 */
function send(message, recorded = true) {
  const { id, channel, link = "", events, figure } = message;
  URL.revokeObjectURL(wanted.get(channel) ?? "");
  early.delete(channel);
  const found = recorded && events && (figure || !ready) && findRecord(site.records, link, events);
  if (found) {
    recordedReply(found).then(
      (reply) => line.receive({ id, reply }),
      () => {
        reportFault(beside(found.entry.file));
        if (line.waiting.get(channel)?.message.id === id) send(message, false);
      },
    );
    return;
  }
  if (failure) return line.receive({ id, error: failure });
  if (!ready) {
    early.set(channel, message);
    line.receive({ id, share: 0, words: "Starting Python in your browser" });
    return start();
  }
  wanted.set(channel, URL.createObjectURL(new Blob(["wanted"])));
  worker?.postMessage({ message, wanted: wanted.get(channel) });
}

/**
 * Hand a file to Python. It never leaves this browser.
 * @param {File} chosen
 * @returns {Promise<Uploaded>}
 */
async function addFile(chosen) {
  const { name } = chosen;
  const remedy = "Use less data, or install the olviz app as its README says.";
  if (chosen.size > MOST_MB * 2 ** 20) return tooLarge(chosen, MOST_MB, remedy);
  const content = await chosen.arrayBuffer().catch(() => null);
  if (!content) return { error: `“${name}” could not be read. Nothing was changed.` };
  const answer = await line.ask("file", { name, content }, visit.notices.progress);
  if (answer.file) files.push({ name, content });
  return answer;
}

/**
 * Run the editor's code, and show the verdict.
 * @param {string} code
 * @param {string} assignment
 */
async function run(code, assignment) {
  dropRun("Another run took this one's place.");
  visit.notices.status.append(stopButton);
  const { error = "" } = await line.ask("code", { code, assignment });
  // A question that waits was put after the code, so its answer will have the verdict.
  if (visit.address === "write" && !line.waiting.has(visit.channel)) visit.open(visit.page);
  return error;
}

/** End whatever the visitor's code is doing. Only a new worker can interrupt Python. */
function stop() {
  dropRun("Stopped. Your code is kept.");
  if (ready) restart();
}

/** @param {string} error */
function dropRun(error) {
  early.delete("code");
  line.receive({ id: line.waiting.get("code")?.message.id ?? 0, error });
}

/** The new worker has run no code. The questions that wait are put to it. */
function restart() {
  worker?.terminate();
  [worker, ready] = [undefined, false];
  stopButton.remove();
  delete document.documentElement.dataset.python;
  start();
  line.report(true);
}

/**
 * Have `site-loader.js` find out whether the server is at fault, and say so.
 * @param {string} [file]
 */
function reportFault(file = "") {
  dispatchEvent(new CustomEvent("ol-fault", { detail: file }));
}

/** Python would compete with the first picture for the network and the processor. */
async function startSoon() {
  do await new Promise((done) => setTimeout(done, 50));
  while (!worker && document.querySelector(".ol-player[aria-busy=true]"));
  start();
}

function start() {
  if (worker || failure) return;
  if (!("WebAssembly" in window && "Worker" in window))
    return settle("WebAssembly is switched off");
  worker = new Worker(beside("site-worker.js"), { type: "module" });
  worker.onerror = ({ message }) => settle(message || "its files could not be loaded");
  worker.onmessage = ({ data }) => {
    if (data.answer) line.receive(JSON.parse(data.answer));
    else if (data.missing) reportFault(data.missing);
    else if (data.crashed) {
      line.receive({ id: data.id, error: `Python stopped (${data.crashed}), and starts again.` });
      dropRun("Python stopped. Press Run again.");
      reportFault();
      restart();
    } else settle(data.failed);
  };
  worker.postMessage({ site, files });
}

/** @param {string} [reason] why Python cannot run, if it cannot */
function settle(reason) {
  ready = !reason;
  if (reason) {
    worker?.terminate();
    reportFault();
    failure = `Python could not start in this browser (${reason}). The pages still step and play, but their settings cannot be changed.`;
    Object.assign(trouble, { textContent: failure, hidden: false });
  }
  document.documentElement.dataset.python = ready ? "ready" : "failed";
  for (const message of [...early.values()]) send(message);
}
