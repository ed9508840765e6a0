// Saving a picture or the whole stage as SVG or PNG, in light colours on white.

import { save, set, svg } from "./dom.js";
import { textWidth } from "./lettering.js";

/** @import { Attributes } from "./dom.js" */

/** A font that other programs have too. */
const FONT = "Arial, Helvetica, sans-serif";
const MARGIN = 12;
const PAINT = [
  ...["fill", "fill-opacity", "opacity", "stroke", "stroke-opacity", "stroke-width"],
  ...["stroke-dasharray", "stroke-linejoin"],
];
const LEFT_OUT = "button, input, select, filter, .draglayer, .hoverlayer, .js-plotly-tester";
/** @type {WeakMap<Element, { left: number, right: number, y: number, look: Attributes }>} */
const runs = new WeakMap();

/**
 * Have the browser save what an element shows.
 * @param {Element} element a picture's panel, or the stage
 * @param {{ format: "svg" | "png", width?: number, name?: string }} options `width` is the file's,
 *   in pixels, and `name` has no extension. By default they follow the screen and the title.
 */
export async function savePicture(element, { format, width, name }) {
  const drawing = snapshot(element);
  const shown = drawing.viewBox.baseVal;
  const across = Math.round(width ?? shown.width * (format === "png" ? 3 : 1));
  const down = Math.round((across * shown.height) / shown.width);
  set(drawing, { width: across, height: down, preserveAspectRatio: "none" });
  let blob = new Blob([new XMLSerializer().serializeToString(drawing)], { type: "image/svg+xml" });
  if (format === "png") blob = await rasterised(blob, across, down);
  const title = element.querySelector(".ol-title")?.textContent.toLowerCase() ?? "";
  const words = (title.match(/[a-z0-9]+/g) ?? ["picture"]).slice(0, 6);
  const url = URL.createObjectURL(blob);
  save(url, `${name ?? words.join("-")}.${format}`);
  setTimeout(() => URL.revokeObjectURL(url), 10_000);
}

/**
 * @param {Blob} drawing
 * @param {number} width
 * @param {number} height
 */
async function rasterised(drawing, width, height) {
  const image = new Image();
  image.src = URL.createObjectURL(drawing);
  await image.decode();
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, width, height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}

/**
 * One SVG of plain shapes and text, which needs no style sheet and no browser.
 * @param {Element} element
 */
function snapshot(element) {
  element.classList.add("ol-light");
  const { x, y, width, height } = element.getBoundingClientRect();
  const box = { x: x - MARGIN, y: y - MARGIN, width: width + 2 * MARGIN };
  const page = { ...box, height: height + 2 * MARGIN };
  const parts = [
    svg("rect", { ...page, fill: "#fff" }),
    ...joined([...element.childNodes].flatMap(copied)),
  ];
  element.classList.remove("ol-light");
  const moved = svg("g", { transform: `translate(${-page.x},${-page.y})` }, ...parts);
  return svg("svg", { viewBox: `0 0 ${page.width} ${page.height}`, "font-family": FONT }, moved);
}

/**
 * What a part of the page shows, at its place in the window.
 * @param {Node} node
 * @returns {Element[]}
 */
function copied(node) {
  if (node instanceof Text) return lines(node);
  if (!(node instanceof Element) || node.matches(LEFT_OUT) || !node.checkVisibility()) return [];
  const { x, y, width, height } = node.getBoundingClientRect();
  const style = getComputedStyle(node);
  if (style.visibility === "hidden") return [];
  if (node instanceof SVGSVGElement) {
    const scale = width / (node.viewBox.baseVal?.width || width || 1);
    const transform = `translate(${x},${y}) scale(${scale})`;
    return [svg("g", { transform }, ...[...node.children].flatMap(copiedShape))];
  }
  const parts = [...node.childNodes].flatMap(copied);
  if (style.backgroundColor !== "rgba(0, 0, 0, 0)") {
    const look = { fill: style.backgroundColor, opacity: style.opacity };
    parts.unshift(svg("rect", { x, y, width, height, ...look }));
  }
  const d = mathStrokes(node);
  return d ? [...parts, svg("path", { d, fill: "none", stroke: style.color })] : parts;
}

/**
 * The bar of a fraction or the sign of a root, which are not text.
 * @param {Element} element
 */
function mathStrokes(element) {
  if (!element.matches("mfrac, msqrt")) return "";
  const { left, right, top, bottom } = element.getBoundingClientRect();
  const [first, second] = [...element.children].map((child) => child.getBoundingClientRect());
  if (element.matches("mfrac")) return `M${left},${(first.bottom + second.top) / 2}H${right}`;
  const dip = `${(left + first.left) / 2},${bottom}`;
  return `M${left + 1},${(top + 2 * bottom) / 3}L${dip}L${first.left},${top + 1}H${right}`;
}

/**
 * An SVG element with its styles written out as attributes.
 * @param {Element} original
 * @returns {Element[]}
 */
function copiedShape(original) {
  const style = getComputedStyle(original);
  if (original.matches(LEFT_OUT) || style.display === "none" || style.visibility === "hidden") {
    return [];
  }
  const copy = /** @type {Element} */ (original.cloneNode());
  for (const name of copy.getAttributeNames()) {
    if (/^(class|style|role|tabindex|filter|data-.*|aria-.*)$/.test(name))
      copy.removeAttribute(name);
  }
  for (const name of PAINT)
    set(copy, { [name]: style.getPropertyValue(name).replaceAll("px", "") });
  // Plotly's references start with the page's address.
  const clipped = original.getAttribute("clip-path")?.match(/#[^'")]+/);
  if (clipped) set(copy, { "clip-path": `url(${clipped[0]})` });
  if (original.matches("image")) {
    set(copy, { "image-rendering": "optimizeSpeed", style: "image-rendering:pixelated" });
  }
  for (const child of original.childNodes) {
    copy.append(...(child instanceof Element ? copiedShape(child) : [child.cloneNode()]));
  }
  if (!original.matches("text, tspan")) return [copy];
  set(copy, { ...font(style), "text-anchor": style.textAnchor });
  if (style.stroke === "none") return [copy];
  // Many programs ignore `paint-order`, and would paint a label's halo over it.
  const halo = /** @type {Element} */ (copy.cloneNode(true));
  return [set(halo, { "aria-hidden": "true" }), set(copy, { stroke: "none" })];
}

/**
 * The saved font, at the size that makes it as wide as the page's.
 * @param {CSSStyleDeclaration} style
 */
function font({ fontSize, fontWeight, fontStyle }) {
  const [sample, weight] = ["The regret in round 1,250", Number(fontWeight)];
  const scale = textWidth(sample, 16, weight) / textWidth(sample, 16, weight, FONT);
  return {
    "font-size": (scale * Number.parseFloat(fontSize)).toFixed(1),
    "font-weight": Number(fontWeight) >= 600 ? "bold" : "normal",
    "font-style": fontStyle,
  };
}

/**
 * A text of the page, line by line as the browser has wrapped it.
 * @param {Text} node
 */
function lines(node) {
  const style = getComputedStyle(node.parentElement ?? document.body);
  const range = new Range();
  /** @type {{ box: DOMRect, right: number, words: string[] }[]} */
  const found = [];
  for (const { 0: word, index } of node.data.matchAll(/\S+/g)) {
    range.setStart(node, index);
    range.setEnd(node, index + word.length);
    const box = range.getClientRects()[0];
    const line = found.at(-1);
    if (!box) continue;
    if (line?.box.top !== box.top) found.push({ box, right: box.right, words: [word] });
    else Object.assign(line, { right: box.right, words: [...line.words, word] });
  }
  const look = { ...font(style), fill: style.color };
  if (style.textTransform === "math-auto" && node.length === 1) look["font-style"] = "italic";
  const stacked = node.parentElement?.closest("math:has(mfrac, msqrt, munder, msub, msup)");
  return found.map(({ box, right, words }) => {
    const place = { x: box.left, y: box.top + box.height / 2, dy: "0.35em" };
    const text = svg("text", { ...look, ...place }, words.join(" "));
    if (!stacked) runs.set(text, { left: box.left, right, y: place.y, look });
    return text;
  });
}

/**
 * Join the runs of words that follow each other on a line, such as a title and a number in it.
 * In a wider font they then push each other along, and do not overlap.
 * @param {Element[]} parts
 */
function joined(parts) {
  /** @type {Element[]} */
  const kept = [];
  for (const [i, part] of parts.entries()) {
    const [before, run] = [runs.get(parts[i - 1]), runs.get(part)];
    const gap =
      before && run && Math.abs(run.y - before.y) < 3 ? run.left - before.right : -Infinity;
    if (!run || Math.abs(gap) > Number(run.look["font-size"]) / 2) kept.push(part);
    else kept.at(-1)?.append(svg("tspan", run.look, gap > 1 ? "\u00a0" : "", part.textContent));
  }
  return kept;
}
