// The Share drawer: the link, a QR code, an <iframe>, and the picture as a file.

import { withoutKeys } from "./address.js";
import { button, html, write } from "./dom.js";
import { section } from "./drawer.js";
import { savePicture } from "./snapshot.js";

/** @import { Player } from "./player.js" */

/** Widths of a saved picture, in pixels. */
const SIZES = { "A column, 800 px": 800, "A slide, 1,920 px": 1920, "A poster, 3,840 px": 3840 };

const LOCAL =
  "This address is localhost, which no other device can open. Start olviz with --host 0.0.0.0 " +
  "and open it by this computer's network address, or publish it with olviz site.";

/** @param {Player} player */
export function share(player) {
  const { host } = player;
  /** Whoever follows it is not the presenter. */
  const url = () => withoutKeys(host.url?.() ?? location.href, ["present"]);
  const link = copier("This view's link", "Copy link", url);
  if (host.qr) link.buttons.append(button("QR code", () => showCode(url(), player, link.element)));
  const iframe = copier("The iframe's HTML", "Copy the iframe", () => iframeFor(url(), player));
  const hint = html("p", { class: "ol-aside" }, "The bare figure, with the knobs now on show.");
  const embedding = section("Embed", hint, iframe.element);
  const picture = pictureSaver(player);
  const print = button("Print", () => player.reading?.print());
  const printing = section("Paper", html("div", { class: "ol-toolbar" }, print));
  const parts = [section("Link", link.element), picture.element, embedding, printing];
  return {
    element: html("div", { class: "ol-stack" }, ...parts),
    show() {
      link.show();
      iframe.show();
      picture.show();
      embedding.hidden = !host.href || !player.scene || player.reading !== null;
      printing.hidden = !player.reading;
    },
  };
}

/**
 * A box with a text, and a button that copies it.
 * @param {string} label the box's
 * @param {string} action the button's
 * @param {() => string} text
 */
function copier(label, action, text) {
  const box = html("input", { type: "text", readonly: "", "aria-label": label });
  const status = html("p", { class: "ol-aside", role: "status" });
  const copy = button(action, async () => {
    box.value = text();
    box.select();
    try {
      await navigator.clipboard.writeText(box.value);
      write(status, "Copied.");
    } catch {
      write(status, "Copy it from the box."); // only a secure page has a clipboard
    }
  });
  const buttons = html("div", { class: "ol-toolbar" }, copy);
  return {
    element: html("div", { class: "ol-setting" }, box, buttons, status),
    buttons,
    show() {
      if (box.value === text()) return;
      box.value = text();
      write(status, "");
    },
  };
}

/**
 * @param {string} url
 * @param {Player} player
 */
function iframeFor(url, { scene, title }) {
  const knobs = scene?.knobs.map(({ key }) => key).join(",");
  const bare = withoutKeys(url, ["knobs", "embed", "lesson", "stop", "said"]);
  const src = `${bare}${knobs ? `&knobs=${knobs}` : ""}&embed=1`;
  return html("iframe", { src, title, width: 960, height: 540, style: "border: 0" }).outerHTML;
}

/**
 * Show a QR code, large enough for a room.
 * @param {string} url
 * @param {Player} player
 * @param {HTMLElement} parent
 */
async function showCode(url, { host }, parent) {
  const { url: src, error = "" } = (await host.qr?.(url)) ?? {};
  const local = /^(localhost|127\.|\[::1\]|0\.0\.0\.0)/.test(new URL(url).hostname);
  const dialog = html(
    "dialog",
    { "aria-label": "QR code" },
    src ? html("img", { src, alt: "A QR code of this view's link" }) : html("p", {}, error),
    ...(local ? [html("p", { class: "ol-notice" }, LOCAL)] : []),
    button("Close"),
  );
  dialog.onclick = () => dialog.close();
  dialog.onclose = () => dialog.remove();
  parent.append(dialog);
  dialog.showModal();
}

/** @param {Player} player */
function pictureSaver(player) {
  const sizes = Object.entries(SIZES).map(([name, width]) => new Option(name, String(width)));
  const size = html("select", { "aria-label": "Size of the saved picture" }, ...sizes);
  size.selectedIndex = 1;
  const which = html("select", { "aria-label": "Picture to save" });
  /** @returns {Element[]} the stage, and then each picture if there are several */
  function choices() {
    const figures = [...player.screen.querySelectorAll("figure:not([hidden], [hidden] *)")];
    const stage = player.screen.querySelector(".ol-stage");
    if (!stage?.isConnected) return [];
    return [stage, ...(figures.length > 1 ? figures : [])];
  }
  const saves = /** @type {const} */ (["svg", "png"]).map((format) =>
    button(`Save as ${format.toUpperCase()}`, () =>
      savePicture(choices()[which.selectedIndex], { format, width: Number(size.value) }),
    ),
  );
  const element = section("Picture", which, size, html("div", { class: "ol-toolbar" }, ...saves));
  return {
    element,
    show() {
      const names = choices().map((figure, n) => (n ? titleOf(figure, n) : "The whole picture"));
      const { selectedIndex } = which;
      which.replaceChildren(...names.map((name) => new Option(name)));
      which.selectedIndex = selectedIndex in names ? selectedIndex : 0;
      which.hidden = names.length < 2;
      element.hidden = !names.length;
    },
  };
}

/**
 * @param {Element} figure
 * @param {number} n its number, for one that has no title
 */
function titleOf(figure, n) {
  const title = figure.querySelector(".ol-title");
  // biome-ignore lint/performance/useDomNodeTextContent: a title's hidden parts must stay out
  return (title instanceof HTMLElement && title.innerText) || `Picture ${n}`;
}
