// The keyboard, and a presenter's clicker, which sends PageUp and PageDown.

/** @import { Player } from "./player.js" */

/** @type {Record<string, (player: Player, shift: boolean) => void>} */
const KEYS = {
  ArrowRight: (player) => player.move((head) => head.next()),
  ArrowLeft: (player) => player.move((head) => head.previous()),
  PageDown: (player) => player.move((head) => head.next()),
  PageUp: (player) => player.move((head) => head.previous()),
  Home: (player) => player.move((head) => head.go(1)),
  End: (player) => player.move((head) => head.go(head.record.count)),
  " ": (player) => player.toggle(),
  i: (player) => player.move((head) => head.enter(!head.record.step)),
  n: (player, shift) => player.jump(shift ? -1 : 1),
};

export const KEYS_EXPLAINED = [
  ["← →", "step"],
  ["PageUp, PageDown", "step, or turn a lesson's pages"],
  ["Space", "play or pause"],
  ["Home, End", "go to the start or the end"],
  ["I", "step in or out"],
  ["N, Shift+N", "next or previous event"],
  ["P, Esc", "enter or leave presenter view"],
  ["Enter on a slider", "type its value"],
];

const TAKES_TEXT = "input:not([type=range], [type=radio], [type=checkbox]), [contenteditable=true]";
const TAKES_KEYS =
  "input:not(.ol-timeline:not(.ol-knob) > [type=range]), select, .ol-handle, [role=tab]";
const TAKES_SPACE = "button, summary, a, [role=button]";
const TAKES_ALL =
  "textarea, dialog, [role=dialog], [role=grid], [role=listbox], [role=menu], [aria-expanded=true][role]";

/** Whether the pointer, and not Tab, put the focus where it is. The keys then stay the player's. */
let pointed = false;
addEventListener(
  "pointerdown",
  () => {
    pointed = true;
  },
  { capture: true },
);

/**
 * @param {KeyboardEvent} event
 * @param {Player} player
 */
export function handleKey(event, player) {
  const { target } = event;
  if (event.key === "Tab") pointed = false;
  if (event.altKey || event.ctrlKey || event.metaKey || !(target instanceof Element)) return;
  // Of several players, the keys go to the one that has the focus, or else to the page's own.
  const inUse = target.closest(".ol-embedded");
  if (inUse ? inUse !== player.root : player.host.embedded) return;
  const key = event.key?.length === 1 ? event.key.toLowerCase() : event.key;
  const closes = target.closest(".ol-drawer, input:is([type=text], [type=number])");
  if (key === "Escape" && player.place.present && !closes) player.choose({ present: false });
  const act = actionOf(key, event.shiftKey, player);
  if (!act || belongsToControl(key, target)) return;
  // A control that the pointer has left in focus would now get a ring, as if the keys were its own.
  if (pointed && target.closest(TAKES_KEYS)) player.root.focus({ preventScroll: true });
  event.preventDefault();
  event.stopPropagation();
  act();
}

/**
 * @param {string} key
 * @param {Element} target
 */
function belongsToControl(key, target) {
  if (target.closest(TAKES_ALL)) return true;
  if (key.startsWith("Page")) return false; // a clicker must work wherever the focus was left
  if (target.closest(TAKES_TEXT)) return true;
  return !pointed && !!target.closest(key === " " ? `${TAKES_KEYS}, ${TAKES_SPACE}` : TAKES_KEYS);
}

/**
 * @param {string} key
 * @param {boolean} shift
 * @param {Player} player
 */
function actionOf(key, shift, player) {
  const { scene, place, host } = player;
  if (!scene || scene.document) return null;
  const button = player.screen.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]`);
  if (button instanceof HTMLElement) return () => button.click();
  if (key === "p" && !host.embedded && !place.embed) {
    return () => player.choose({ present: !place.present });
  }
  const { guide, frames } = scene;
  if (!guide && host.embedded && key.startsWith("Page")) return null;
  if (guide) {
    // A clicker turns a lesson's pages. So do the arrows, where there is no time to step through.
    const arrows = !frames || frames.knob;
    // While a turn is on its way, the stop on show cannot tell whether the lesson has an end there.
    const { back, onward } = host.awaits?.("lesson") ? { back: "back", onward: "onward" } : guide;
    if (key === "PageUp" || (arrows && key === "ArrowLeft")) return () => player.turn(back);
    if (key === "PageDown" || (arrows && key === "ArrowRight")) return () => player.turn(onward);
  }
  return frames && key in KEYS ? () => KEYS[key](player, shift) : null;
}
