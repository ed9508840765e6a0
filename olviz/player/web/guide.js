// A lesson's step beside the stage: what to look at, a question, and then its answer.

import { html, set } from "./dom.js";
import { template } from "./template.js";

/** @import { Player } from "./player.js" */
/** @import { Guide, Stage } from "./types.js" */

/**
 * Whether nothing follows. A clicker stops here, so that one press too many loses nothing.
 * @param {Guide} guide
 */
export function isLastStop({ step, steps, ask, answer }) {
  return step === steps && !(ask && !answer);
}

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
  const last = isLastStop(guide);
  const open = guide.ask && !guide.answer;
  const onward = last
    ? way("Finish", guide.leave, "finish")
    : way(open ? "Show the answer" : "Next", guide.onward, "onward");
  // In an exported lesson, leaving leads to the list of lessons already.
  if (last && stage.act) onward.onclick = () => stage.act?.({ name: "link", value: "/read" });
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
  return html(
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
