// One native control for each kind of setting. `kit/controls.py` says which a setting gets.

import { button, html, set, write } from "./dom.js";

/** @import { Action, Control } from "./types.js" */
/** @typedef {Pick<Control, "kind" | "key" | "label" | "help" | "options">} Described */
/** @typedef {(action: Action, gesture?: object) => void} Send */
/** @typedef {{ element: HTMLElement, show(value: string): void }} Input */

let ids = 0;

/**
 * @param {Described} control
 * @param {Send} send
 * @param {boolean} [small] whether it is a knob, which has room for one control only
 * @returns {Input}
 */
export function input(control, send, small = false) {
  /** @type {(text: string, gesture?: object) => void} */
  const change = (text, gesture) => send({ name: "set", fields: { [control.key]: text } }, gesture);
  const id = `ol-input-${ids++}`;
  const kind = KINDS[control.kind];
  const { beside = [], below = [], show = () => {} } = kind({ control, id, change, send, small });
  const grouped = control.kind === "radio" && !small;
  const label = html(grouped ? "span" : "label", grouped ? {} : { for: id }, control.label);
  const head = html("div", { class: "ol-label-row" }, label);
  const element = html("div", { class: `ol-setting ol-${control.kind}` }, head, ...below);
  if (small) label.title = control.help;
  else if (control.help) {
    const help = html("p", { class: "ol-aside", hidden: "" }, control.help);
    const about = { "aria-label": `About ${control.label}`, "aria-expanded": "false" };
    const more = html("button", { type: "button", class: "ol-help", title: control.help }, "?");
    more.onclick = () => set(more, { "aria-expanded": `${!help.toggleAttribute("hidden")}` });
    head.append(set(more, about));
    head.after(help);
  }
  head.append(...beside);
  element.dataset.key = control.key;
  return { element, show };
}

/**
 * @typedef {object} Wiring
 * @property {Described} control
 * @property {string} id for the element that the label names
 * @property {(text: string, gesture?: object) => void} change
 * @property {Send} send
 * @property {boolean} small
 * @typedef {{ beside?: Node[], below?: Node[], show?(value: string): void }} Parts
 */

/**
 * A box whose text is sent on Enter or on leaving it. A reply never overwrites what is being typed.
 * @param {string} id
 * @param {(text: string) => void} change
 */
function typed(id, change) {
  const box = html("input", { id, type: "text", autocomplete: "off", spellcheck: "false" });
  let settled = "";
  function commit() {
    if (box.value === settled) return;
    settled = box.value;
    change(settled);
  }
  box.onblur = commit;
  box.onkeydown = ({ key }) => {
    if (key === "Enter") commit();
    if (key === "Escape") box.value = settled;
  };
  /** @param {string} exact */
  function show(exact) {
    // A box has no room for 17 digits. They stay in the link until the visitor types others.
    const value = exact.replace(/\d+\.\d{9,}/g, (long) => `${Number(Number(long).toPrecision(6))}`);
    if (box.value === settled && box.value !== value) box.value = value;
    settled = value;
  }
  /** @param {string} value */
  function put(value) {
    box.value = value;
    settled = value;
  }
  return { box, show, put };
}

/**
 * A value in words, which gives way to its box on a click, or on Enter in its slider.
 * @param {HTMLInputElement} box
 * @param {HTMLElement | null} slider
 */
export function clickToType(box, slider) {
  const output = html("span", { class: "ol-value", title: "Click to type a value" });
  /** @param {boolean} typing */
  function swap(typing) {
    [box.hidden, output.hidden] = [!typing, typing];
    if (!typing) return;
    box.focus();
    box.select();
  }
  output.onclick = () => swap(true);
  slider?.addEventListener("keydown", ({ key }) => key === "Enter" && swap(true));
  box.addEventListener("blur", () => swap(false));
  box.addEventListener("keydown", ({ key }) => {
    if (key === "Enter" || key === "Escape") slider?.focus();
  });
  swap(false);
  return output;
}

/**
 * @param {Record<string, string>} attributes
 * @param {string[][]} options values and names, perhaps each with its group
 */
function list(attributes, options) {
  const select = html("select", attributes);
  /** @type {Record<string, HTMLElement>} */
  const groups = { "": select };
  for (const [value, name, label = ""] of options) {
    groups[label] ??= select.appendChild(html("optgroup", { label }));
    groups[label].append(new Option(name, value));
  }
  return select;
}

/** @type {Record<string, (wiring: Wiring) => Parts>} */
const KINDS = {
  text({ id, change }) {
    const { box, show } = typed(id, change);
    return { below: [box], show };
  },

  /** Enter starts a new line here, so the text is sent on leaving the box. */
  textarea({ id, change, small }) {
    const box = html("textarea", { id, rows: small ? 1 : 6, wrap: "off", spellcheck: "false" });
    let settled = "";
    box.onchange = () => {
      settled = box.value;
      change(settled);
    };
    return {
      below: [box, button("Apply", () => box.blur())],
      show(value) {
        if (box.value === settled && box.value !== value) box.value = value;
        settled = value;
      },
    };
  },

  whole({ control, id, change, small }) {
    const { box, show, put } = typed(id, change);
    const steppers = [-1, 1].map((by) => {
      const name = `${by > 0 ? "Increase" : "Decrease"} ${control.label}`;
      const button = html("button", { type: "button", "aria-label": name }, by > 0 ? "+" : "−");
      button.onclick = () => step(by);
      return button;
    });
    /** @param {number} by */
    function step(by) {
      const [low, high] = control.options.map(([end]) => Number(end));
      const next = Number(box.value) + by;
      if (!(next >= low && next <= high)) return;
      put(String(next));
      change(box.value);
    }
    box.addEventListener("keydown", ({ key }) => {
      if (key === "ArrowUp" || key === "ArrowDown") step(key === "ArrowUp" ? 1 : -1);
    });
    return { below: [html("div", { class: "ol-line" }, box, ...(small ? [] : steppers))], show };
  },

  slider({ control, id, change, small }) {
    const stops = control.options.map(([stop]) => stop);
    const { box, show, put } = typed(id, change);
    const ends = { min: 0, max: stops.length - 1, "aria-label": `Slide ${control.label}` };
    const range = html("input", { type: "range", ...ends });
    const output = small ? clickToType(box, range) : null;
    // It has room for every stop, so that a drag does not change the slider's length.
    output?.style.setProperty("min-width", `${Math.max(...stops.map((stop) => stop.length))}ch`);
    function tell() {
      set(range, { "aria-valuetext": box.value });
      if (output) write(output, box.value);
    }
    let gesture = {};
    // Not on focus, which a press gives only after its first value.
    range.onpointerdown = range.onblur = () => {
      gesture = {};
    };
    range.oninput = () => {
      put(stops[range.valueAsNumber]);
      tell();
      change(box.value, gesture);
    };
    return {
      beside: output ? [] : [box],
      below: output ? [range, output, box] : [range],
      show(value) {
        show(value);
        const above = stops.findIndex((stop) => Number(stop) >= Number(value));
        range.valueAsNumber = above < 0 ? ends.max : above;
        tell();
      },
    };
  },

  flag({ id, change }) {
    const box = html("input", { id, type: "checkbox", role: "switch" });
    box.onchange = () => change(box.checked ? "1" : "0");
    return { beside: [box], show: (value) => Object.assign(box, { checked: value === "1" }) };
  },

  list({ control, id, change }) {
    const select = list({ id }, control.options);
    select.onchange = () => change(select.value);
    return { below: [select], show: (value) => Object.assign(select, { value }) };
  },

  radio(wiring) {
    const { control, id, change, small } = wiring;
    if (small) return KINDS.list(wiring);
    const radios = control.options.map(([value]) => {
      const radio = html("input", { type: "radio", name: id, value });
      radio.onchange = () => change(value);
      return radio;
    });
    const labels = radios.map((radio, n) => html("label", {}, radio, control.options[n][1]));
    const group = { class: "ol-line", role: "radiogroup", "aria-label": control.label };
    return {
      below: [html("div", group, ...labels)],
      show(value) {
        for (const radio of radios) radio.checked = radio.value === value;
      },
    };
  },

  /** The chosen ones stay in sight, and a list offers the others. */
  many({ control, id, change }) {
    const names = new Map(control.options.map(([value, name]) => [value, name]));
    const chips = html("div", { class: "ol-chips" });
    const select = list({ id }, [["", "Add one…"], ...control.options]);
    /** @type {string[]} */
    let chosen = [];
    /** @param {string[]} keys */
    function choose(keys) {
      show(keys.join(","));
      change(keys.join(","));
    }
    /** @param {string} value */
    function show(value) {
      select.value = "";
      if (value === chosen.join(",")) return;
      chosen = value.split(",");
      for (const option of select.options) option.hidden = chosen.includes(option.value);
      const buttons = chosen.map((key) => {
        const remove = { class: "ol-chip", value: key, "aria-label": `Remove ${names.get(key)}` };
        const button = html("button", { type: "button", ...remove }, names.get(key) ?? key);
        button.disabled = chosen.length === 1;
        button.onclick = () => choose(chosen.filter((other) => other !== key));
        return button;
      });
      chips.replaceChildren(...buttons);
    }
    select.onchange = () => select.value && choose([...new Set([...chosen, select.value])]);
    return { below: [chips, select], show };
  },

  /** A feature, its factor, and all factors so far. */
  factors({ control, id, send }) {
    const names = new Map(control.options.map(([value, name]) => [value, name]));
    const select = list({ id }, control.options);
    const factor = typed(`${id}-factor`, (value) =>
      send({ name: "factor", index: Number(select.value), value }),
    );
    const all = html("p", { class: "ol-aside" });
    /** @type {Map<string, string> | undefined} */
    let factors;
    select.onchange = () => factor.put(factors?.get(select.value) ?? "1");
    const by = html("label", { class: "ol-line" }, "by the factor", factor.box);
    return {
      below: [select, by, all],
      show(value) {
        const pairs = value.split(",").flatMap((pair) => (pair ? [pair.split(":")] : []));
        if (!factors && names.has(pairs[0]?.[0])) select.value = pairs[0][0];
        factors = new Map(pairs.map(([feature, text]) => [feature, text]));
        factor.show(factors.get(select.value) ?? "1");
        all.textContent = pairs.map(([i, text]) => `${names.get(i) ?? i} × ${text}`).join(", ");
      },
    };
  },
};
