// Markup brought to life: slots, conditions and buttons. `markup.py` defines the language.

import { html, write } from "./dom.js";
import { list, styled } from "./format.js";
import { entry } from "./record.js";

/** @import { SceneRecord } from "./record.js" */
/** @import { Stage, Widget } from "./types.js" */

const SLOT = /«([^«»]+)»/g;

/**
 * @param {string} slot
 * @param {SceneRecord} record
 * @param {number} [index] which entry of a list; by default all of them
 */
function slotText(slot, record, index) {
  const [name, style = ""] = slot.split(":");
  if (style === "set") {
    const holds = record.test(name);
    const flags = typeof holds === "number" ? [holds] : Array.from(holds);
    const members = flags.flatMap((flag, i) => (flag ? [String(i + 1)] : []));
    return members.length ? `{${list(members)}}` : "∅";
  }
  const words = record.scene.words[style];
  const digits = style.startsWith("@") ? String(record.number(style.slice(1))) : style;
  /** @param {number} value */
  const show = (value) => (words ? (words[value] ?? "") : styled(value, digits));
  const values = record.get(name);
  if (typeof values === "number" || index !== undefined) return show(entry(values, index ?? 0));
  const present = Array.from(values).filter((value) => !Number.isNaN(value));
  return list(present.map(show));
}

/**
 * Fill the slots of plain text.
 * @param {string} text
 * @param {SceneRecord} record
 * @param {number} [index] which entry of each list; by default all of them
 */
export function fill(text, record, index) {
  return text.replace(SLOT, (_, slot) => slotText(slot, record, index));
}

/**
 * Have buttons, boxes and forms send their events. With no Python to ask, they are disabled.
 * @param {HTMLElement} element
 * @param {Stage["act"]} act
 */
function connect(element, act) {
  for (const control of element.querySelectorAll("button, input")) {
    if (!(control instanceof HTMLButtonElement || control instanceof HTMLInputElement)) continue;
    const name = control.dataset.action;
    control.disabled = !act;
    if (!name) continue;
    const send = () => act?.({ name, value: sent(control) });
    if (control instanceof HTMLButtonElement) control.onclick = send;
    else control.onkeydown = ({ key }) => void (key === "Enter" && send());
  }
  for (const form of element.querySelectorAll("form")) {
    form.onsubmit = (event) => {
      event.preventDefault();
      const boxes = [...form.querySelectorAll("input")].map((box) => [box.name, sent(box)]);
      act?.({ name: form.dataset.action ?? "", fields: Object.fromEntries(boxes) });
    };
  }
}

/**
 * A link to a page of olviz is an event, unless it is to open in another tab.
 * @param {HTMLElement} element
 * @param {Stage} stage
 */
function connectLinks(element, { act, href }) {
  for (const anchor of element.querySelectorAll("a")) {
    if (!anchor.dataset.link || !act) continue;
    anchor.href = href?.(anchor.dataset.link) ?? "#";
    anchor.onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      act({ name: "link", value: anchor.dataset.link });
    };
  }
}

/**
 * In a formula a slot has room for its longer numbers, so that a step moves nothing around it.
 * @param {HTMLElement} element
 * @param {string} slot
 * @param {SceneRecord} record
 */
function slotWriter(element, slot, record) {
  if (!element.closest("math")) return () => write(element, slotText(slot, record));
  let room = 0;
  /** @type {(text: string) => number} a point or a comma is half as wide as a digit */
  const width = (text) => text.length - (text.match(/[.,]/g)?.length ?? 0) / 2;
  return () => {
    const text = slotText(slot, record);
    const sampled = room ? [] : record.sample(() => width(slotText(slot, record)));
    const wanted = Math.max(room, width(text), ...sampled);
    if (wanted > room) element.style.minWidth = `${wanted}ch`;
    room = wanted;
    write(element, text);
  };
}

/**
 * A control's value. Once sent, a box's text is no draft that the next scene must keep.
 * @param {HTMLButtonElement | HTMLInputElement} control
 */
function sent(control) {
  if (control instanceof HTMLInputElement) control.defaultValue = control.value;
  return control.value;
}

/**
 * Parse markup once. Each update then touches only the slots that are in sight.
 * @param {string} markup our own HTML, in which Python has escaped all users' text
 * @param {Stage} stage
 * @param {HTMLElement} element
 * @returns {Widget}
 */
export function template(markup, stage, element = html("div")) {
  const { record, act } = stage;
  element.innerHTML = markup.replace(SLOT, '<span data-slot="$1"></span>');
  connect(element, act);
  connectLinks(element, stage);
  stage.terms.mark(element);

  /**
   * @param {Element} parent
   * @returns {(() => void)[]}
   */
  const bind = (parent) =>
    [...parent.children].flatMap((child) => {
      const inner = bind(child);
      const { slot, when, lit } = child instanceof HTMLElement ? child.dataset : {};
      if (slot && child instanceof HTMLElement) inner.push(slotWriter(child, slot, record));
      if (lit) inner.push(() => child.classList.toggle("ol-lit", record.any(lit)));
      if (!when) return inner;
      return () => {
        if (!child.toggleAttribute("hidden", !record.any(when))) for (const run of inner) run();
      };
    });
  const updates = bind(element);
  return {
    element,
    update() {
      for (const run of updates) run();
    },
  };
}
