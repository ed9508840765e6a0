// What Tab and Enter do to Python code, and how it is undone. Nothing here touches the page.

/** @typedef {{ text: string, start: number, end: number }} Draft code, and the selection in it */

const INDENT = "    ";
/** Milliseconds without typing, after which Undo stops here. */
const PAUSE = 700;

/**
 * Tab: spaces at the caret, or before each selected line.
 * @param {Draft} draft
 * @returns {Draft}
 */
export function indent(draft) {
  const { text, start, end } = draft;
  if (start !== end) return eachLine(draft, (line) => line && INDENT + line);
  return insert(draft, INDENT.slice((start - lineStart(text, start)) % INDENT.length));
}

/**
 * Shift+Tab.
 * @param {Draft} draft
 * @returns {Draft}
 */
export function outdent(draft) {
  return eachLine(draft, (line) => line.replace(/^( {1,4}|\t)/, ""));
}

/**
 * Enter: the new line starts under this one, or further in after a colon.
 * @param {Draft} draft
 * @returns {Draft}
 */
export function newLine(draft) {
  const before = draft.text.slice(lineStart(draft.text, draft.start), draft.start);
  const margin = before.slice(0, before.length - before.trimStart().length);
  return insert(draft, `\n${margin}${/^[^#]*:\s*(#.*)?$/.test(before) ? INDENT : ""}`);
}

/**
 * @param {Draft} draft
 * @param {string} piece
 */
function insert({ text, start, end }, piece) {
  const caret = start + piece.length;
  return { text: text.slice(0, start) + piece + text.slice(end), start: caret, end: caret };
}

/**
 * @param {Draft} draft
 * @param {(line: string) => string} change
 */
function eachLine({ text, start, end }, change) {
  const from = lineStart(text, start);
  const to = `${text}\n`.indexOf("\n", Math.max(end - 1, start));
  const lines = text.slice(from, to).split("\n");
  const changed = text.slice(0, from) + lines.map(change).join("\n") + text.slice(to);
  return {
    text: changed,
    start: Math.max(start + change(lines[0]).length - lines[0].length, from),
    end: Math.max(end + changed.length - text.length, from),
  };
}

/**
 * @param {string} text
 * @param {number} position
 */
function lineStart(text, position) {
  return text.slice(0, position).lastIndexOf("\n") + 1;
}

/** Undo and redo. A browser forgets its own when a script changes the text. */
export class History {
  at = 0;
  typed = Number.NEGATIVE_INFINITY;

  /** @param {Draft} first */
  constructor(first) {
    this.drafts = [first];
  }

  /**
   * @param {Draft} draft
   * @param {number} [time] when it was typed. Without it, the change is a step of its own.
   */
  add(draft, time) {
    if (time === undefined || time > this.typed + PAUSE) this.at++;
    this.drafts.splice(this.at, this.drafts.length, draft);
    this.typed = time ?? Number.NEGATIVE_INFINITY;
  }

  /** @param {1 | -1} direction */
  move(direction) {
    this.at = Math.min(Math.max(this.at + direction, 0), this.drafts.length - 1);
    this.typed = Number.NEGATIVE_INFINITY;
    return this.drafts[this.at];
  }
}
