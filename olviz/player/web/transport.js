// The timeline, and the buttons that move the playhead along it.

import { button, html, iconButton, set, write } from "./dom.js";
import { styled } from "./format.js";
import { clickToType } from "./inputs.js";
import { template } from "./template.js";

/** @import { Player } from "./player.js" */
/** @import { Frames, Stage, Widget } from "./types.js" */

const ICONS = {
  play: "M8 5v14l11-7z",
  pause: "M6 5h4v14H6zm8 0h4v14h-4z",
  back: "M6 5h2.5v14H6zm13 0v14l-10-7z",
  forward: "M15.5 5H18v14h-2.5zM5 5v14l10-7z",
};

/**
 * @param {Frames} frames
 * @param {Player} player
 * @param {Stage} stage
 * @returns {Widget}
 */
export function transport(frames, player, stage) {
  const parts = [
    frames.knob ? knobName(frames, stage) : playButtons(player),
    timeline(frames, player, stage),
  ];
  if (stage.record.scene.steps) {
    if (frames.knob) parts.push(stepButtons(player, stage));
    parts.push(stepInButton(player, stage));
  }
  const group = { class: "ol-transport", role: "group", "aria-label": "Player" };
  return {
    element: html("div", group, ...parts.map(({ element }) => element)),
    update() {
      for (const part of parts) part.update();
    },
  };
}

/**
 * @param {Player} player
 * @returns {Widget}
 */
function playButtons(player) {
  const back = iconButton("Step back", ICONS.back, () => player.move((head) => head.previous()));
  const play = iconButton("Play", ICONS.play, () => player.toggle());
  const next = iconButton("Step forward", ICONS.forward, () => player.move((head) => head.next()));
  play.classList.add("ol-primary");
  return {
    element: html("div", { class: "ol-play" }, back, play, next),
    update() {
      const label = player.playing ? "Pause" : "Play";
      if (play.title === label) return;
      set(play, { title: label, "aria-label": label });
      play.querySelector("path")?.setAttribute("d", player.playing ? ICONS.pause : ICONS.play);
    },
  };
}

/**
 * Inside a frame's steps, a knob gives way to `stepButtons`.
 * @param {Frames} frames
 * @param {Stage} stage
 * @returns {Widget}
 */
function knobName({ name }, { record }) {
  const element = html("span", {}, name);
  return { element, update: () => element.toggleAttribute("hidden", record.step > 0) };
}

/**
 * The way through the steps inside a knob's frame.
 * @param {Player} player
 * @param {Stage} stage
 * @returns {Widget}
 */
function stepButtons(player, { record }) {
  const back = iconButton("Step back", ICONS.back, () => player.move((head) => head.previous()));
  const next = iconButton("Step forward", ICONS.forward, () => player.move((head) => head.next()));
  next.classList.add("ol-primary");
  const words = html("span", { class: "ol-caption" });
  const element = html("div", { class: "ol-play" }, back, next, words);
  return {
    element,
    update() {
      write(words, `step ${record.step} of ${record.steps}`);
      element.hidden = !record.step;
      back.disabled = record.step === 1;
      next.disabled = record.step === record.steps;
    },
  };
}

/**
 * The slider, with the frame's number or its caption.
 * @param {Frames} frames
 * @param {Player} player
 * @param {Stage} stage
 * @returns {Widget}
 */
function timeline({ name, count, caption, knob }, player, stage) {
  const range = { min: 1, max: count };
  const slider = html("input", { type: "range", ...range, "aria-label": `Scrub the ${name}` });
  let dragged = 0;
  slider.oninput = () => {
    dragged = slider.valueAsNumber;
    stage.seek(dragged, false);
  };
  slider.onpointerup = slider.onchange = () => {
    if (dragged) stage.seek(dragged, true);
    dragged = 0;
  };

  const box = html("input", { type: "number", ...range, "aria-label": `Go to ${name}` });
  box.onchange = () => box.value && stage.seek(box.valueAsNumber, true);
  const number = clickToType(box, caption ? null : slider);
  const total = styled(count, "int");
  const words = template(caption, stage, html("div", { class: "ol-caption" }));
  if (!caption) {
    words.element.append(`${name} `, number, box, ` of ${total}`);
    words.element.dataset.widest = `${name} ${total} of ${total}`;
  }
  const element = html("div", { class: "ol-timeline" }, slider, words.element);
  element.classList.toggle("ol-knob", knob);
  return {
    element,
    update() {
      const { frame } = player.place;
      element.hidden = knob && stage.record.step > 0;
      if (!dragged) slider.value = String(frame);
      if (box.hidden) box.value = String(frame);
      write(number, styled(frame, "int"));
      words.update();
      if (caption) set(slider, { "aria-valuetext": words.element.textContent ?? "" });
    },
  };
}

/**
 * @param {Player} player
 * @param {Stage} stage
 * @returns {Widget}
 */
function stepInButton(player, { record }) {
  const element = button("", () => player.move((head) => head.enter(!record.step)));
  const [verb, rest] = [html("span"), html("span")];
  set(element, { class: "ol-inside" }).append(verb, rest);
  return {
    element,
    update() {
      const { step, steps, scene } = record;
      write(verb, step ? "Step out" : "Step in");
      const count = scene.frames?.knob ? "" : ` (${step}/${steps})`;
      write(rest, step ? count : `to ${scene.steps?.name}`);
      element.ariaLabel = element.textContent;
      element.disabled = !steps;
    },
  };
}
