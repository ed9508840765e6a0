// A visitor's own data: chosen, pasted, or dropped anywhere on the page.

import { button, html } from "./dom.js";

/** @import { Input } from "./inputs.js" */
/** @import { Control, Uploaded } from "./types.js" */
/** @import { Visit } from "./visit.js" */

export const NO_FILES =
  "In a notebook, read a file with olviz.read_stream, and give the stream to olviz.show.";

/**
 * A hidden element. A click on it opens the browser's dialog for choosing a file.
 * @param {Visit} visit
 */
export function fileChooser(visit) {
  const chooser = html("input", { type: "file", hidden: "" });
  chooser.onchange = () => {
    for (const file of chooser.files ?? []) visit.upload(file);
    chooser.value = ""; // so that the same file can be chosen again
  };
  return chooser;
}

/**
 * The Upload and Paste buttons.
 * @param {Control} control
 * @param {Visit} visit
 * @returns {Input}
 */
export function fileInput(control, visit) {
  const element = html("div", { class: "ol-setting ol-file" });
  if (!visit.host.files) {
    element.append(html("p", { class: "ol-aside" }, NO_FILES));
    return { element, show() {} };
  }
  const label = "Paste a table, from a spreadsheet for instance";
  const text = html("textarea", { rows: 6, "aria-label": label, placeholder: label, wrap: "off" });
  const use = button("Use this table", () => visit.upload(new File([text.value], "pasted table")));
  const pasting = html("div", { class: "ol-stack", hidden: "" }, text, use);
  const paste = button("Paste", () => {
    paste.ariaExpanded = String(!pasting.toggleAttribute("hidden"));
    text.focus();
  });
  paste.ariaExpanded = "false";
  const upload = button("Upload a file", () => visit.chooser.click());
  upload.title = control.help;
  const hint = html("p", { class: "ol-aside" }, "Or drop a file anywhere on the page.");
  element.append(html("div", { class: "ol-line" }, upload, paste), pasting, hint);
  return { element, show() {} };
}

/**
 * Upload a file that is dropped on the page. The browser would leave the page to show it.
 * @param {Visit} visit
 * @param {HTMLElement} element shows that a file is over the page
 */
export function acceptDrops(visit, element) {
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      element.classList.toggle("ol-dropping", type === "dragover" && Boolean(visit.host.files));
      if (type === "drop") for (const file of event.dataTransfer.files) visit.upload(file);
    });
  }
}

/**
 * @param {File} file
 * @param {number} mostMB
 * @param {string} remedy
 * @returns {Uploaded}
 */
export function tooLarge({ name, size }, mostMB, remedy) {
  const megabytes = Math.ceil(size / 2 ** 20);
  return { error: `“${name}” has ${megabytes} MB, and the limit is ${mostMB}. ${remedy}` };
}

/**
 * Send a file to `hosts/app/uploads.py`. While the server is away, it is sent again and again.
 * @param {File} file
 * @param {{ root: URL, token: string, mostMB: number, isUp(): boolean }} server
 * @returns {Promise<Uploaded>}
 */
export async function post(file, { root, token, mostMB, isUp }) {
  const remedy = "Use less data, or start olviz with a larger OLVIZ_MAX_FILE_MB.";
  if (file.size > mostMB * 2 ** 20) return tooLarge(file, mostMB, remedy);
  const url = new URL(`_olviz/upload?name=${encodeURIComponent(file.name)}`, root);
  const request = { method: "POST", body: file, headers: { "X-Olviz-Token": token } };
  let reason = "it could not be read, or the network failed";
  for (let failures = 0; failures < 3; failures += Number(isUp())) {
    const response = await fetch(url, request).catch(() => null);
    if (response?.headers.get("Content-Type") === "application/json") return response.json();
    if (response) reason = `the server answered ${response.status}`;
    await new Promise((done) => setTimeout(done, 1000));
  }
  return { error: `“${file.name}” was not uploaded: ${reason}. Nothing was changed.` };
}
