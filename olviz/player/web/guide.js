// A lesson's step beside the stage: what to look at, a question, and then its answer.

import { html, set } from "./dom.js";
import { template } from "./template.js";

/** @import { Player } from "./player.js" */
/** @import { Guide, Stage } from "./types.js" */

/**
 * @param {Guide} guide
 * @param {Player} player
 * @param {Stage} stage
 */
export function guideColumn(guide, player, stage) {
  /** @type {(markup: string, kind?: string) => HTMLElement} */
  const words = (markup, kind = "") =>
    template(markup, stage, html("div", { class: kind })).element;
  /**
   * @param {string} label
   * @param {string} target
   * @param {string} name
   */
  function way(label, target, name, said = 0) {
    const button = html("button", { type: "button", "data-action": name }, label);
    button.disabled = !target;
    button.onclick = () => player.turn(target, said);
    return button;
  }
  const last = !guide.onward;
  const open = guide.ask && !guide.answer;
  const onward = last
    ? way("Finish", guide.leave, "finish")
    : way(open ? "Show the answer" : "Next", guide.onward, "onward");
  // In an exported lesson, leaving leads to the list of lessons already.
  if (last && stage.act) onward.onclick = () => stage.act?.({ name: "link", value: "/read" });
  onward.title = "PageDown, or a clicker";
  onward.hidden = last && !guide.leave;
  onward.classList.add("ol-primary");
  const body = guide.answer ? [] : [words(guide.look)];
  if (guide.ask) body.push(words(guide.ask, "ol-ask"));
  for (const [n, choice] of open ? guide.choices.entries() : []) {
    body.push(template(choice, stage, way("", guide.onward, "onward", n + 1)).element);
  }
  if (guide.answer) body.push(answer(guide, player.place.said, words));
  if (guide.goal) body.push(words(guide.goal, "ol-ask"));
  if (guide.met) body.push(set(words(`✓ ${guide.met}`, "ol-answer ol-met"), { role: "status" }));
  const column = html(
    "section",
    { class: "ol-guide", "aria-label": "Lesson", tabindex: 0 },
    html(
      "p",
      { class: "ol-aside" },
      `Step ${guide.step} of ${guide.steps}${last ? ": the end" : ""}`,
    ),
    ...body,
    html(
      "div",
      { class: "ol-toolbar" },
      way("Back", guide.back, "back"),
      onward,
      way("Leave", guide.leave, "leave"),
    ),
  );
  // A goal's answer appears later, and needs room.
  if (stage.zoom > 1 && !guide.goal) stage.watch(column, () => enlarge(column));
  return column;
}

/**
 * For the back row, set the words as large as their column has room for.
 * @param {HTMLElement} column
 */
function enlarge(column) {
  for (const size of [1.4, 1.3, 1.2, 1.1, 1]) {
    column.style.setProperty("--ol-fit", String(size));
    const { scrollHeight, clientHeight, scrollWidth, clientWidth } = column;
    if (scrollHeight <= clientHeight && scrollWidth <= clientWidth) return;
  }
}

/**
 * @param {Guide} guide
 * @param {number} said the visitor's choice, from 1, or 0 for none
 * @param {(markup: string, kind?: string) => HTMLElement} words
 */
function answer({ choices, right, whys, answer }, said, words) {
  const element = html("div", { class: "ol-answer", role: "status" });
  const chosen = choices[said - 1];
  if (chosen && said !== right) {
    element.append(words(`<p class="ol-aside">You said: ${chosen}</p>`));
    element.append(words(whys[said - 1] ?? "", "ol-why"));
  }
  if (right) {
    const tick = said === right ? "✓ You were right: " : "";
    element.append(words(`<p class="ol-ask">${tick}${choices[right - 1]}</p>`));
  }
  element.append(words(answer));
  return element;
}
