// Small helpers for making elements. Text always goes in as text.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
  const element = set(document.createElement(tag), attributes);
  element.append(...children);
  return element;
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  const element = set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  element.append(...children);
  return element;
}

/**
 * Write only what has changed, which spares the browser a layout.
 * @param {Node} node
 * @param {string} text
 */
export function write(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * Give an element these children. Those that stay are not moved, and so keep the focus.
 * @param {Element} parent
 * @param {Node[]} children
 */
export function arrange(parent, children) {
  for (const child of [...parent.childNodes]) if (!children.includes(child)) child.remove();
  for (const [i, child] of children.entries()) {
    if (parent.childNodes[i] !== child) parent.insertBefore(child, parent.childNodes[i] ?? null);
  }
}

/**
 * Add a script or a style sheet to the page, and wait for it.
 * @param {HTMLLinkElement | HTMLScriptElement} element
 */
export function load(element) {
  return new Promise((done, fail) => {
    Object.assign(element, { onload: done, onerror: fail });
    document.head.append(element);
  });
}

/**
 * plotly.js is large, so it is fetched only once a chart needs it.
 * @param {string} src
 * @returns {() => Promise<import("./types.js").Plotly>}
 */
export function plotlyFrom(src) {
  /** @type {Promise<import("./types.js").Plotly> | undefined} */
  let loaded;
  // Streamlit sets a window.Plotly of its own once it draws a chart, so keep ours.
  return () => {
    loaded ??= load(html("script", { src })).then(() => Reflect.get(window, "Plotly"));
    return loaded;
  };
}

/**
 * Have the browser save a file.
 * @param {string} href
 * @param {string} name
 */
export function save(href, name) {
  html("a", { href, download: name }).click();
}

/** Labels are placed by their measured widths, so the font must be there before them. */
export function loadFont() {
  return document.fonts.load('1em "olviz sans"').catch(() => []);
}

/**
 * @param {string} label
 * @param {() => unknown} [press]
 */
export function button(label, press) {
  const element = html("button", { type: "button" }, label);
  if (press) element.onclick = () => void press();
  return element;
}

/**
 * A button that shows only an icon.
 * @param {string} label
 * @param {string} path on a 24 × 24 grid
 * @param {() => void} press
 */
export function iconButton(label, path, press) {
  const icon = svg(
    "svg",
    { viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: path }),
  );
  const element = set(button("", press), { class: "ol-icon", "aria-label": label, title: label });
  element.append(icon);
  return element;
}
