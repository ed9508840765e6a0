// Marks and axes that answer to the pointer and the keyboard.

import { set } from "./dom.js";

/** @import { Axes, Mark } from "./picture-types.js" */
/** @import { Action, Stage } from "./types.js" */

/** @type {Record<string, number[]>} */
const NUDGES = { ArrowLeft: [-8, 0], ArrowRight: [8, 0], ArrowUp: [0, -8], ArrowDown: [0, 8] };
/** Pixels. By then a browser has taken over a finger that is scrolling. */
const SIDEWAYS = 20;

/**
 * @param {SVGElement} element
 * @param {Mark} mark
 * @param {(action: Action) => void} act
 */
export function makeClickable(element, mark, act) {
  set(element, { class: "ol-clickable", role: "button", tabindex: 0, "data-action": mark.action });
  const press = () => act({ name: mark.action, index: Number(element.dataset.index) });
  element.onclick = press;
  element.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    press();
  };
}

/**
 * The point follows the pointer at once, and the page hears of every move. Each answer replaces
 * the point, so the drag is followed from the player's root, which stays.
 * @param {SVGElement} element
 * @param {Mark} mark
 * @param {(action: Action, gesture?: object) => void} act
 * @param {() => Axes} currentAxes
 */
export function makeDraggable(element, mark, act, currentAxes) {
  set(element, { class: "ol-handle", role: "button", tabindex: 0, "data-action": mark.action });
  set(element, { "aria-description": "Drag it, or move it with the arrow keys" });
  let offset = [0, 0];

  /**
   * @param {number[]} by pixels from where the frame drew it
   * @param {object} [gesture]
   */
  function move([dx, dy], gesture) {
    const { left, right, top, bottom, ...rulers } = currentAxes();
    const [x, y] = (element.dataset.at ?? "").split(",").map(Number);
    const to = [Math.max(left, Math.min(right, x + dx)), Math.max(top, Math.min(bottom, y + dy))];
    offset = [to[0] - x, to[1] - y];
    set(element, { transform: `translate(${offset})` });
    const index = Number(element.dataset.index);
    act({ name: mark.action, index, x: rulers.x.value(to[0]), y: rulers.y.value(to[1]) }, gesture);
  }

  element.onpointerdown = (down) => {
    const root = element.closest(".ol-player");
    if (!(root instanceof HTMLElement)) return;
    const [x, y, gesture] = [down.clientX - offset[0], down.clientY - offset[1], {}];
    root.setPointerCapture(down.pointerId);
    root.onpointermove = (event) => move([event.clientX - x, event.clientY - y], gesture);
    root.onlostpointercapture = ({ target }) => {
      if (target === root) root.onpointermove = null;
    };
  };
  element.onkeydown = (event) => {
    const nudge = NUDGES[event.key];
    if (!nudge) return;
    event.preventDefault();
    move([offset[0] + nudge[0], offset[1] + nudge[1]], NUDGES);
  };
}

/**
 * Let a click or a drag go to the frame under the pointer.
 * @param {HTMLElement} element
 * @param {string} column
 * @param {() => Axes | null} currentAxes
 * @param {Stage} stage
 */
export function scrubOn(element, column, currentAxes, { record, seek }) {
  /** @param {PointerEvent} event */
  function follow(event) {
    const axes = currentAxes();
    if (!axes) return;
    const pixel = event.clientX - element.getBoundingClientRect().left;
    const gaps = Array.from(record.held, (_, row) =>
      column === "at" ? 0 : Math.abs(axes.x.pixel(record.number(column, row)) - pixel),
    );
    const nearest = gaps.reduce((best, gap, row) => (gap < gaps[best] ? row : best), 0);
    const frame = column === "at" ? Math.round(axes.x.value(pixel)) : record.held[nearest];
    seek(frame, event.type === "pointerup");
  }
  element.classList.add("ol-scrubs");
  /** Where a finger came down, until it has shown that it is not scrolling the page. */
  let undecided = Number.NaN;
  element.onpointerdown = (event) => {
    if (event.button || (event.target instanceof Element && event.target.closest("[role=button]")))
      return;
    element.setPointerCapture(event.pointerId);
    undecided = event.pointerType === "touch" ? event.clientX : Number.NaN;
    if (Number.isNaN(undecided)) follow(event);
  };
  element.onpointermove = (event) => {
    if (!element.hasPointerCapture(event.pointerId)) return;
    if (Math.abs(event.clientX - undecided) < SIDEWAYS) return;
    undecided = Number.NaN;
    follow(event);
  };
  element.onpointerup = (event) => {
    if (element.hasPointerCapture(event.pointerId)) follow(event);
  };
}
