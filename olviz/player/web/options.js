// The player's own part of the Settings drawer: presenter view, how to play, panels and theme.

import { arrange, button, html, iconButton } from "./dom.js";
import { fold, section } from "./drawer.js";
import { input } from "./inputs.js";
import { KEYS_EXPLAINED } from "./keys.js";
import { unpack } from "./record.js";

/** @import { Player } from "./player.js" */
/** @import { Theme } from "./theme.js" */
/** @import { Frames, Scene } from "./types.js" */

const SPEEDS = [0.5, 1, 2, 5, 10, 30, 60, 200, 1000];
const THEMES = [
  ["", "Automatic"],
  ["light", "Light"],
  ["dark", "Dark"],
];
const EARLIER = "M15 5l1.8 1.8L11.6 12l5.2 5.2L15 19l-7-7z";
const LATER = "M9 5L7.2 6.8l5.2 5.2-5.2 5.2L9 19l7-7z";

/**
 * @param {Player} player
 * @param {Theme} theme
 */
export function options(player, theme) {
  const switches = /** @type {const} */ ([
    ["present", "Presenter view"],
    ["guess", "Guess first"],
    ["deep", "Every step"],
  ]).map(([name, label]) => {
    const toggle = button(label, () => player.choose({ [name]: !player.place[name] }));
    return { name, toggle };
  });
  const [present, guess, deep] = switches.map(({ toggle }) => toggle);
  present.title = "Hide the menu and enlarge the picture";
  guess.title = "Hide each outcome until the next click";
  deep.title = "Go through the smaller steps inside each round";

  const themes = choice("radio", "Theme", THEMES, (value) => theme.choose(value));
  const speed = html("select", { "aria-label": "Speed, in frames a second" });
  speed.onchange = () => Object.assign(player, { chosenSpeed: Number(speed.value) });
  const speedRow = html("label", { class: "ol-line" }, "Speed", speed);
  const events = eventChooser(player);
  const panels = panelChooser(player);
  const keys = KEYS_EXPLAINED.flatMap(([key, what]) => [html("dt", {}, key), html("dd", {}, what)]);
  const about = html("div", { class: "ol-about" });
  const toggles = html("div", { class: "ol-toolbar" }, present, guess, deep);
  const view = section("View", toggles, speedRow, events.element, themes.element);
  const help = fold("Keys", html("dl", {}, ...keys));
  return {
    element: html("div", { class: "ol-stack" }, about, view, panels.element, help),
    about,
    show() {
      const { scene, place } = player;
      const frames = scene?.frames?.knob ? null : (scene?.frames ?? null);
      for (const { name, toggle } of switches) toggle.ariaPressed = String(place[name]);
      present.hidden = help.hidden = scene?.document !== "";
      guess.hidden = !(frames && scene?.question);
      deep.hidden = !scene?.steps;
      speedRow.hidden = !frames;
      const rates = [...new Set([...SPEEDS, player.speed])].sort((a, b) => a - b);
      fill(
        speed,
        rates.map((rate) => new Option(`${rate} a second`, String(rate))),
      );
      speed.value = String(player.speed);
      themes.show(theme.chosen);
      events.show(frames);
      panels.show(scene);
      arrange(about, player.about ? [player.about] : []);
    },
  };
}

/**
 * A control like those of Python's settings, for a choice that stays in the browser.
 * @param {string} kind
 * @param {string} label
 * @param {string[][]} options
 * @param {(value: string) => void} change
 */
function choice(kind, label, options, change) {
  const control = { kind, label, options, key: "theme", help: "" };
  return input(control, ({ fields }) => change(fields?.theme ?? ""));
}

/**
 * Give a list these options. One that has them already is left alone, since it may be open.
 * @param {HTMLSelectElement} select
 * @param {HTMLOptionElement[]} options
 */
function fill(select, options) {
  if (select.textContent === options.map(({ text }) => text).join("")) return;
  select.replaceChildren(...options);
}

/** @param {Player} player */
function eventChooser(player) {
  const select = html("select", { "aria-label": "Kind of event to jump to" });
  select.onchange = () => {
    player.eventKind = select.value;
    player.jump(1);
  };
  const earlier = iconButton("Previous event", EARLIER, () => player.jump(-1));
  const later = iconButton("Next event", LATER, () => player.jump(1));
  const element = html("div", { class: "ol-line" }, "Jump to", select, earlier, later);
  return {
    element,
    /** @param {Frames | null} frames */
    show(frames) {
      const options = Object.entries(frames?.events ?? {}).map(([kind, found]) => {
        const none = unpack(found).length === 0;
        return Object.assign(new Option(none ? `${kind} (none)` : kind, kind), { disabled: none });
      });
      const usable = options.filter(({ disabled }) => !disabled).map(({ value }) => value);
      if (!usable.includes(player.eventKind)) player.eventKind = usable[0] ?? "";
      fill(select, options);
      select.value = player.eventKind;
      element.hidden = !usable.length;
    },
  };
}

/** @param {Player} player */
function panelChooser({ host }) {
  /** @param {string[]} names */
  const pick = (names) => host.send?.({ name: "set", fields: { panels: names.join(",") } });
  const list = html("div", { class: "ol-checks" });
  const everything = button("Show everything", () => pick(["all"]));
  const usual = button("The usual picture", () => pick([]));
  const hint = html("p", { class: "ol-aside" }, "Or show only these:");
  const element = fold(
    "Panels",
    html("div", { class: "ol-toolbar" }, everything, usual),
    hint,
    list,
  );
  /** @type {string[]} in the order of their choosing, which is their order on the stage */
  let chosen = [];
  /** @param {string} name */
  function checkbox(name) {
    const box = html("input", { type: "checkbox", name });
    box.onchange = () => {
      chosen = box.checked ? [...chosen, name] : chosen.filter((other) => other !== name);
      pick(chosen);
    };
    return html("label", {}, box, name);
  }
  return {
    element,
    /** @param {Scene | null} scene */
    show(scene) {
      const names = scene?.offered.filter((name) => name !== "buttons") ?? [];
      element.hidden = !host.send || names.length < 2 || Boolean(scene?.guide);
      if (list.textContent !== names.join("")) list.replaceChildren(...names.map(checkbox));
      if (host.awaits?.("panels")) return;
      chosen = names.length && scene ? scene.picked.filter((name) => names.includes(name)) : [];
      for (const box of list.querySelectorAll("input")) box.checked = chosen.includes(box.name);
    },
  };
}
