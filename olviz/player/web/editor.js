// The editor of /write on the static site. Code leaves it only when its author presses Run.

import { button, html, save, write } from "./dom.js";
import { History, indent, newLine, outdent } from "./editing.js";

/** @import { Draft } from "./editing.js" */
/**
 * @typedef {object} Runner
 * @property {(code: string, assignment: string) => Promise<string>} run gives why it did not end
 * @property {() => void} stop
 */

const KEYS = "Ctrl+Enter runs. Esc, then Tab leaves.";
const NOT_KEPT = "This browser does not keep your code. Download it.";

/**
 * Make each <ol-editor> of a scene an editor. Scenes come and go, and their editors last.
 * @param {Runner} runner
 * @param {string} site tells this site's stored code from that of others on the same host
 */
export function defineEditor(runner, site) {
  /** @type {Map<string, Editor>} */
  const editors = new Map();
  class Place extends HTMLElement {
    connectedCallback() {
      const { assignment = "", starter = "", line } = this.dataset;
      const key = `olviz code ${site} ${assignment}`;
      const editor = editors.get(key) ?? new Editor(assignment, starter, key, runner);
      editors.set(key, editor);
      editor.showIn(this, Number(line));
    }
  }
  customElements.define("ol-editor", Place);
}

class Editor {
  box = html("textarea", {
    "aria-label": "Your code",
    "aria-description": KEYS,
    spellcheck: "false",
    autocapitalize: "off",
    autocorrect: "off",
    autocomplete: "off",
  });
  /** An unseen copy of the text lies under the box. It wraps alike, and has the lines' numbers. */
  lines = html("div", { class: "ol-lines", "aria-hidden": "true" });
  sheet = html("div", { class: "ol-sheet" }, html("div", {}, this.lines, this.box));
  runButton = button("Run", () => (this.running ? this.runner.stop() : this.run()));
  status = html("span", { role: "status" });
  /** @type {string | null} the text that the verdict is about */
  ran = null;
  errorLine = 0;
  running = false;
  /** Why the last run did not end. */
  trouble = "";
  kept = true;
  /** Whether the last key was Esc, so that Tab moves on. */
  leaving = false;
  scrolled = 0;
  /** @type {Element | null} what had the focus, to get it back in the next scene */
  focused = null;

  /**
   * @param {string} assignment
   * @param {string} starter
   * @param {string} key under which the browser keeps the code
   * @param {Runner} runner
   */
  constructor(assignment, starter, key, runner) {
    this.assignment = assignment;
    this.key = key;
    this.runner = runner;
    this.box.value = this.stored() ?? starter;
    this.box.setSelectionRange(0, 0);
    this.history = new History(this.draft);
    this.runButton.classList.add("ol-primary");
    const download = button("Download", () =>
      save(`data:text/x-python;charset=utf-8,${encodeURIComponent(this.box.value)}`, "mine.py"),
    );
    const again = button("Start again", () => {
      if (confirm("Replace your code with the starter?")) this.edit(whole(starter));
    });
    const bar = html("div", { class: "ol-editor-bar" }, this.runButton, download, again);
    bar.append(this.status);
    this.element = html("div", { class: "ol-editor" }, bar, this.sheet);

    this.box.onkeydown = (event) => this.pressed(event);
    this.box.oninput = ({ timeStamp }) => {
      this.history.add(this.draft, timeStamp);
      this.changed();
    };
    this.sheet.onscroll = () => {
      this.scrolled = this.sheet.scrollTop;
    };
    const noteFocus = () => {
      this.focused = this.element.contains(document.activeElement) ? document.activeElement : null;
    };
    this.element.addEventListener("focusin", noteFocus);
    this.element.addEventListener("focusout", () => queueMicrotask(noteFocus));
    // Another tab has changed the code. Following it keeps the two from overwriting each other.
    addEventListener("storage", (event) => {
      if (event.key === key && event.newValue !== null) this.edit(whole(event.newValue));
    });
  }

  /** @returns {Draft} */
  get draft() {
    return { text: this.box.value, start: this.box.selectionStart, end: this.box.selectionEnd };
  }

  /**
   * @param {HTMLElement} place
   * @param {number} errorLine where the last run stopped, or 0
   */
  showIn(place, errorLine) {
    const { focused } = this;
    place.replaceChildren(this.element);
    this.errorLine = errorLine;
    this.draw();
    if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
    requestAnimationFrame(() => {
      this.sheet.scrollTop = this.scrolled;
      this.lines.querySelector(".ol-lit")?.scrollIntoView({ block: "nearest" });
    });
  }

  async run() {
    if (this.running) return;
    Object.assign(this, { running: true, trouble: "", errorLine: 0, ran: this.box.value });
    this.draw();
    this.trouble = await this.runner.run(this.box.value, this.assignment);
    Object.assign(this, { running: false, ran: this.trouble ? null : this.ran });
    this.draw();
  }

  /** @param {KeyboardEvent} event */
  pressed(event) {
    const { key, shiftKey } = event;
    const [command, leaving] = [event.ctrlKey || event.metaKey, this.leaving];
    if (key !== "Shift") this.leaving = key === "Escape";
    if (event.isComposing || event.altKey) return;
    if (key === "Enter" && command) this.run();
    else if (key === "Enter") this.edit(newLine(this.draft));
    else if (key === "Tab" && !leaving) this.edit((shiftKey ? outdent : indent)(this.draft));
    else if (command && key.toLowerCase() === "z") this.put(this.history.move(shiftKey ? 1 : -1));
    else if (event.ctrlKey && key === "y") this.put(this.history.move(1));
    else return;
    event.preventDefault();
  }

  /** @param {Draft} draft */
  edit(draft) {
    this.history.add(draft);
    this.put(draft);
  }

  /** @param {Draft} draft */
  put({ text, start, end }) {
    this.box.value = text;
    this.box.setSelectionRange(start, end);
    this.changed();
  }

  changed() {
    try {
      localStorage.setItem(this.key, this.box.value);
      this.kept = true;
    } catch {
      this.kept = false;
    }
    this.draw();
    const { text, end } = this.draft;
    const caretLine = this.lines.children[text.slice(0, end).split("\n").length - 1];
    if (this.focused === this.box) caretLine.scrollIntoView({ block: "nearest" });
  }

  stored() {
    try {
      return localStorage.getItem(this.key);
    } catch {
      this.kept = false;
      return null;
    }
  }

  draw() {
    const text = this.box.value;
    const lines = text.split("\n").map((line) => html("div", {}, `${line}\n`));
    if (text === this.ran) lines[this.errorLine - 1]?.classList.add("ol-lit");
    this.lines.replaceChildren(...lines);
    write(this.runButton, this.running ? "Stop" : "Run");
    const stale = this.ran !== null && text !== this.ran ? "Changed since the last run." : "";
    const keys = matchMedia("(pointer: fine)").matches ? KEYS : "";
    const words = this.running ? "Running…" : this.trouble || stale || keys;
    write(this.status, this.kept ? words : `${words} ${NOT_KEPT}`);
  }
}

/** @param {string} text */
function whole(text) {
  return { text, start: 0, end: 0 };
}
