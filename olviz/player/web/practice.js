// The elements of /practice that only a browser can fill in. `views/practice/` writes them.

import { button, html, write } from "./dom.js";
import { KEY, newSkill, noted, readProgress } from "./progress.js";

/** @import { Progress, Skill } from "./progress.js" */

/** @type {Record<string, string>} */
const NOT_FRESH = {
  helped: "This problem does not count, since you had help or a wrong answer.",
  seen: "This problem does not count, since its link showed some of the work.",
  solved: "You have solved this problem before, so it does not count again.",
};

/** @type {string | null} it stands in for the storage where the browser's settings forbid that */
let unsaved = null;

function load() {
  try {
    return readProgress(unsaved ?? localStorage.getItem(KEY));
  } catch {
    return readProgress(null);
  }
}

/** @param {Progress} progress */
function store(progress) {
  try {
    localStorage.setItem(KEY, JSON.stringify(progress));
    unsaved = null;
  } catch {
    unsaved = JSON.stringify(progress);
  }
}

/**
 * Show a skill's streak, after noting the attempt that the element describes, if any.
 * @param {HTMLElement} element
 */
function showSkill(element) {
  const { skill: key = "", problem, ...numbers } = element.dataset;
  const [needed, done, steps] = [numbers.needed, numbers.done, numbers.steps].map(Number);
  const progress = load();
  let skill = progress.skills[key] ?? newSkill();
  let remark = "";
  if (problem) {
    skill = noted(skill, { problem, done, steps, helped: numbers.helped === "1" }, needed);
    store({ ...progress, skills: { ...progress.skills, [key]: skill } });
    const state = skill.problems[problem];
    remark = state === "solved" && done === steps ? "" : (NOT_FRESH[state] ?? "");
  }
  element.querySelector(".ol-streak")?.remove();
  element.append(streak(skill, needed, remark));

  // In the list, a skill leads to a new problem each time.
  const anchor = element.querySelector("a");
  if (!anchor?.dataset.link) return;
  const seed = `seed=${Math.ceil(Math.random() * 1e6)}`;
  anchor.dataset.link = anchor.dataset.link.replace(/seed=\d+/, seed);
  if (anchor.href) anchor.href = anchor.href.replace(/seed=\d+/, seed);
}

/**
 * @param {Skill} skill
 * @param {number} needed
 * @param {string} remark
 */
function streak({ streak, mastered }, needed, remark) {
  const dots = Array.from({ length: needed }, (_, n) =>
    html("i", { class: mastered || n < streak ? "ol-won" : "" }),
  );
  const words = mastered ? html("b", {}, "Mastered") : `${streak} of ${needed} in a row`;
  return html("span", { class: "ol-streak" }, ...dots, words, remark && `. ${remark}`);
}

/**
 * A button that forgets all progress. It asks first, since that cannot be undone.
 * @param {HTMLElement} element
 */
function showReset(element) {
  const question = html("span", { role: "status" });
  const reset = button("Reset progress", () => ask(true));
  const keep = button("Keep it", () => ask(false));
  const forget = button("Forget it", () => {
    store(readProgress(null));
    for (const skill of document.querySelectorAll("ol-skill:not([data-problem])")) {
      if (skill instanceof HTMLElement) showSkill(skill);
    }
    ask(false);
  });
  /** @param {boolean} asking */
  function ask(asking) {
    write(question, "Forget all your progress?");
    element.replaceChildren(...(asking ? [question, keep, forget] : [reset]));
    (asking ? keep : reset).focus();
  }
  element.replaceChildren(reset);
}

/**
 * Bring the keyboard to the answer box, unless the visitor is busy elsewhere on the page.
 * @param {HTMLElement} element
 */
function focusAnswer(element) {
  if (element.dataset.focus !== "1" || !matchMedia("(pointer: fine)").matches) return;
  // The player first puts the focus back, or takes it itself if that control has gone.
  queueMicrotask(() => {
    const [player, active] = [element.closest(".ol-player"), document.activeElement];
    const idle = active === document.body && !element.closest(".ol-embedded");
    if (active !== player && !idle) return;
    const box = element.querySelector("input");
    // A button would be pressed by a second Enter, so there the focus waits just before it.
    const target = box ?? element.querySelector(".ol-to-do");
    if (!(target instanceof HTMLElement)) return;
    if (!box) target.tabIndex = -1;
    target.focus({ preventScroll: true });
    box?.select();
  });
}

/** Have the browser fill these elements in, whenever a scene puts one on the page. */
export function definePracticeElements() {
  const fillers = { "ol-skill": showSkill, "ol-reset": showReset, "ol-worksheet": focusAnswer };
  for (const [name, fill] of Object.entries(fillers)) {
    if (customElements.get(name)) continue;
    class Filled extends HTMLElement {
      connectedCallback() {
        fill(this);
      }
    }
    customElements.define(name, Filled);
  }
}
