// The player: shows any scene, in the app and in an exported file alike.

import { arrange, html } from "./dom.js";
import { Drag } from "./drag.js";
import { remember } from "./focus.js";
import { guideColumn } from "./guide.js";
import { handleKey } from "./keys.js";
import { Knobs } from "./knobs.js";
import { build, keepTallest } from "./panels.js";
import { Playhead } from "./playhead.js";
import { Reading } from "./reading.js";
import { SceneRecord } from "./record.js";
import { template } from "./template.js";
import { Terms } from "./terms.js";
import { transport } from "./transport.js";

/** @import { Host, Memory, Place, Scene, Stage, Widget } from "./types.js" */

export class Player {
  /** @type {Playhead | null} */
  head = null;
  /** @type {Widget[]} */
  widgets = [];
  /** @type {Map<Element, () => void>} */
  watched = new Map();
  observer = new ResizeObserver((entries) => {
    for (const { target } of entries) this.watched.get(target)?.();
  });
  /** @type {Map<string, Memory>} what each panel leaves to its successor in the next scene */
  memories = new Map();
  /** The memories belong to scenes of this layout. */
  layout = "";
  /** It stays in the page from scene to scene, so that a knob in it can be dragged. */
  screen = html("div", { class: "ol-screen" });
  controls = html("div", { class: "ol-controls" });
  /** @type {Scene | null} */
  scene = null;
  /** @type {HTMLElement | null} what the page is about, for the Settings drawer */
  about = null;
  /** @type {Set<() => void>} told of each new scene, and of each change of a switch */
  observers = new Set();
  /** @type {Reading | null} */
  reading = null;
  listeners = new AbortController();
  title = "";
  playing = false;
  /** The frames a second that the visitor has chosen, or 0 to leave that to each scene. */
  chosenSpeed = 0;
  eventKind = "";
  drawings = 0;
  animation = 0;

  /**
   * @param {HTMLElement} root
   * @param {Host} host
   * @param {Place} place
   */
  constructor(root, host, place) {
    this.root = root;
    this.host = host;
    this.place = place;
    root.classList.add("ol-player");
    root.classList.toggle("ol-embedded", Boolean(host.embedded));
    root.tabIndex = -1;
    const { signal } = this.listeners;
    this.knobs = new Knobs(host);
    this.terms = new Terms(root);
    this.drag = new Drag(this, signal);
    addEventListener("keydown", (event) => handleKey(event, this), { capture: true, signal });
  }

  get speed() {
    return this.chosenSpeed || (this.scene?.frames?.speed ?? 1);
  }

  /** Wait while a button of the scene is held down: a new scene would swallow the click. */
  async released() {
    if (!this.root.querySelector("button:active")) return;
    await new Promise((done) => {
      addEventListener("click", done, { once: true });
      setTimeout(done, 1000);
    });
  }

  /** Nothing of this scene will carry over to the next, such as an outcome that was revealed. */
  leave() {
    this.playing = false;
    this.head = null;
  }

  /**
   * Show nothing.
   * @param {string} title plain text
   */
  unload(title) {
    this.leave();
    this.clear();
    this.reading?.close();
    Object.assign(this, { title, scene: null, about: null, reading: null });
    this.root.remove();
    for (const tell of this.observers) tell();
  }

  /**
   * Show a scene, keeping the place.
   * @param {Scene} scene
   * @param {string} title plain text
   */
  load(scene, title) {
    const restore = remember(this.root);
    const concealed = this.head?.concealed;
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const autoplay = scene.frames?.autoplay && !this.place.frame && !this.playing && !calm;
    const record = new SceneRecord(scene);
    const stage = this.stage(record);
    const layout = `${title} ${scene.picked} ${scene.offered} ${stage.zoom} ${scene.guide?.step}`;
    this.clear(layout === this.layout);
    [this.scene, this.title, this.layout] = [scene, title, layout];
    /** @param {number} frame */
    const fetch = (frame) => this.host.send?.({ name: "fetch", frame });
    this.head = new Playhead(record, this.place, () => this.update(), stage.act && fetch);
    this.terms.glossary = scene.glossary;

    const { classList, style } = this.root;
    classList.toggle("ol-presenting", this.place.present);
    classList.toggle("ol-guided", scene.guide !== null);
    classList.toggle("ol-cover", scene.cover);
    classList.toggle("ol-crowded", scene.more.length > 0 && !scene.cover);
    style.setProperty("--ol-zoom", String(stage.zoom));
    if (scene.document) this.read(scene.document, stage);
    else this.layOut(scene, stage);
    this.about = scene.about ? plainTemplate(scene.about, stage) : null;
    for (const tell of this.observers) tell();

    const conceal = this.head.guessing && concealed !== false;
    const frame = this.place.frame || (scene.frames?.start ?? 1);
    this.head.go(frame, { step: this.place.step, conceal });
    this.terms.light(scene.guide?.light ?? "", true);
    // Sizes are known after the next layout; whatever is drawn then keeps the player busy.
    stage.await(new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
    restore();
    if (autoplay) this.toggle();
  }

  /**
   * @param {Scene} scene
   * @param {Stage} stage
   */
  layOut(scene, stage) {
    this.read("", stage);
    const timeline = scene.frames ? [transport(scene.frames, this, stage)] : [];
    const buttons = template(scene.buttons, stage, html("div", { class: "ol-buttons" }));
    buttons.element.hidden = !(scene.buttons && stage.act);
    const sentence =
      `<div class="ol-told">${scene.headline}</div>` +
      `<div class="ol-asked">${scene.question}</div>`;
    const headline = template(sentence, stage, html("div", { class: "ol-headline" }));
    const main = build(scene.stage, stage, "stage");
    const more = scene.more.map((panel, n) => build(panel, stage, `more ${n}`));
    this.widgets = [...timeline, buttons, headline, main, ...more];
    headline.element.hidden = !scene.headline;
    this.knobs.show(scene.knobs);
    const row = [...timeline, this.knobs, buttons].map(({ element }) => element);
    arrange(this.controls, row);
    this.controls.hidden = row.every(({ hidden }) => hidden);
    const picture = html("div", { class: "ol-stage" }, main.element);
    arrange(this.screen, [headline.element, picture, this.controls]);
    const below = html("div", { class: "ol-more" }, ...more.map(({ element }) => element));
    const guide = scene.guide ? [guideColumn(scene.guide, this, stage)] : [];
    arrange(this.root, [...guide, this.screen, below, this.terms.tip]);
    keepTallest(headline.element, stage, "headline");
  }

  /**
   * A document that is already on show is left alone, and so are its figures.
   * @param {string} markup empty for none
   * @param {Stage} stage
   */
  read(markup, stage) {
    if (markup !== this.reading?.markup) {
      this.reading?.close();
      this.reading = markup ? new Reading(markup, this, stage) : null;
    }
    if (!this.reading) return;
    this.widgets = [];
    this.reading.theme();
    arrange(this.root, [this.reading.element, this.terms.tip]);
  }

  /**
   * @param {SceneRecord} record
   * @returns {Stage}
   */
  stage(record) {
    return {
      record,
      plotly: this.host.plotly,
      zoom: this.zoom(record.scene),
      act: this.host.send ?? null,
      href: this.host.href ?? null,
      drag: this.drag,
      terms: this.terms,
      seek: (frame, settle) => this.move((head) => head.go(frame, { settle })),
      memory: (key) => {
        if (!this.memories.has(key)) this.memories.set(key, {});
        return this.memories.get(key) ?? {};
      },
      watch: (element, callback) => {
        this.watched.set(element, callback);
        this.observer.observe(element);
      },
      await: (drawing) => {
        this.root.ariaBusy = String(++this.drawings > 0);
        drawing.finally(() => {
          this.root.ariaBusy = String(--this.drawings > 0);
        });
      },
    };
  }

  /**
   * How much larger than usual everything is, for the back row.
   * @param {Scene} scene
   */
  zoom({ guide }) {
    if (!this.place.present || this.host.embedded || innerWidth <= 760) return 1;
    return guide ? 1.1 : 1.2;
  }

  update() {
    if (!this.head) return;
    const { root, head } = this;
    root.classList.toggle("ol-guessing", head.guessing);
    root.classList.toggle("ol-concealed", head.concealed);
    root.classList.toggle("ol-waiting", head.waiting);
    root.dataset.frame = String(head.record.frame);
    root.dataset.step = String(head.record.step);
    // A screen reader hears each step, but is not flooded during play.
    this.screen
      .querySelector(".ol-headline")
      ?.setAttribute("aria-live", this.playing ? "off" : "polite");
    for (const widget of this.widgets) widget.update();
    this.host.moved(this.place);
    root.dispatchEvent(new Event("ol-moved"));
  }

  /**
   * Pause, and move by hand.
   * @param {(head: Playhead) => void} how
   */
  move(how) {
    this.pause();
    if (this.head) how(this.head);
  }

  pause() {
    if (!this.playing) return;
    this.playing = false;
    this.update();
  }

  /** @param {1 | -1} direction */
  jump(direction) {
    this.move((head) => head.jump(this.eventKind, direction));
  }

  /**
   * Go to another part of a lesson.
   * @param {string} target
   */
  turn(target, said = 0) {
    if (!target) return;
    this.pause();
    this.host.turn(target, said);
  }

  /** @param {Partial<Place>} switches */
  choose(switches) {
    Object.assign(this.place, switches);
    if (!this.head) return;
    if (switches.guess) this.head.concealed = true;
    this.load(this.head.record.scene, this.title);
  }

  /** Play or pause. */
  toggle() {
    this.playing = !this.playing;
    if (this.playing && this.head?.atEnd) this.head.go(1);
    let last = performance.now() - 1000 / this.speed;
    /** @param {number} now */
    const tick = (now) => {
      const { head } = this;
      if (!this.playing || !head) return;
      const due = Math.floor(((now - last) * this.speed) / 1000);
      if (due > 0) last = now - (Math.max(now - last, 0) % (1000 / this.speed));
      if (due > 0 && !head.waiting) {
        if (due === 1 || this.speed < 30) head.next();
        else head.advance(Math.min(due, Math.ceil(this.speed / 10)), { conceal: false });
        if (head.atEnd) this.pause();
      }
      this.animation = requestAnimationFrame(tick);
    };
    cancelAnimationFrame(this.animation);
    this.animation = requestAnimationFrame(tick);
    this.update();
  }

  clear(keepMemories = false) {
    this.observer.disconnect();
    this.watched.clear();
    if (keepMemories) return;
    for (const { plot } of this.memories.values()) {
      if (plot) this.host.plotly().then((plotly) => plotly.purge(plot));
    }
    this.memories.clear();
    this.drag.forget();
  }

  destroy() {
    this.playing = false;
    this.listeners.abort();
    this.reading?.close();
    this.clear();
  }
}

/**
 * Markup to show outside the player, where the glossary does not reach.
 * @param {string} markup
 * @param {Stage} stage
 */
function plainTemplate(markup, stage) {
  const { element } = template(markup, stage);
  for (const term of element.querySelectorAll("[data-means]")) {
    term.removeAttribute("data-means");
    term.removeAttribute("tabindex");
  }
  return element;
}
