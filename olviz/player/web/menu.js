// The menu of pages. On a phone it folds into one button.

import { button, html, set } from "./dom.js";

/** @import { Visit } from "./visit.js" */

/**
 * @param {Visit} visit
 * @param {string[][]} pages each one's address, name and section
 */
export function menu(visit, pages) {
  const list = html("div");
  const toggle = button("Menu", () => expand(toggle.ariaExpanded !== "true"));
  const element = html("nav", { class: "ol-nav", "aria-label": "Pages" }, toggle, list);
  /** @type {Record<string, Element>} */
  const sections = { "": list };
  const links = pages.map(([address, name, section]) => {
    const link = html("a", { href: visit.host.href?.(`/${address}`) ?? "#" }, name);
    link.onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      close();
      visit.send({ name: "page", value: address });
    };
    if (!sections[section]) {
      sections[section] = html("div");
      const summary = html("summary", {}, section);
      summary.onclick = () => closeSections(summary.parentElement);
      list.append(html("details", {}, summary, sections[section]));
    }
    sections[section].append(link);
    return link;
  });

  /** @param {boolean} open */
  function expand(open) {
    set(toggle, { "aria-expanded": String(open) });
  }
  /** @param {Element | null} [except] */
  function closeSections(except) {
    for (const one of list.querySelectorAll("details")) if (one !== except) one.open = false;
  }
  function close() {
    closeSections();
    expand(false);
  }
  close();
  element.onkeydown = ({ key }) => void (key === "Escape" && close());
  addEventListener(
    "pointerdown",
    ({ target }) => target instanceof Node && !element.contains(target) && close(),
    { signal: visit.player.listeners.signal },
  );
  return {
    element,
    /** @param {string} page the link on show */
    show(page) {
      for (const [n, link] of links.entries()) {
        link.ariaCurrent = page.startsWith(`/${pages[n][0]}?`) ? "page" : null;
      }
    },
  };
}
