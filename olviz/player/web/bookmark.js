// Where a reader is in an article, so that Back, a reload or a later return finds it as it was.

/**
 * @typedef {object} Saved
 * @property {number} block which child of the article is at the top of the window
 * @property {number} offset how far down that child starts, in pixels
 * @property {boolean[]} folds whether each is open
 * @property {Record<number, string>} figures the link on show in each
 */

export class Bookmark {
  /** @type {Saved} */
  saved = { block: -1, offset: 0, folds: [], figures: {} };
  listeners = new AbortController();

  /**
   * Put the article as it was left, and keep track of it from now on.
   * @param {string} page its link
   * @param {Element} article
   */
  constructor(page, article) {
    this.key = `olviz bookmark ${page}`;
    this.article = article;
    this.folds = [...article.querySelectorAll("details")];
    try {
      this.saved = JSON.parse(sessionStorage.getItem(this.key) ?? "null") ?? this.saved;
    } catch {
      // The browser's settings forbid storage.
    }
    const { block, offset, folds } = this.saved;
    for (const [n, fold] of this.folds.entries()) fold.open = folds[n] ?? fold.open;
    // A block is a steadier anchor than a height, since the figures above it are not yet drawn.
    const anchor = article.children[block] ?? document.getElementById(location.hash.slice(1));
    scrollTo(0, anchor ? scrollY + anchor.getBoundingClientRect().top - offset : 0);

    const options = { capture: true, signal: this.listeners.signal };
    for (const type of ["scroll", "toggle", "click"]) {
      addEventListener(type, () => this.store(), options);
    }
  }

  /**
   * The link that a figure was left on, if any.
   * @param {Element} figure
   * @returns {string | undefined}
   */
  linkOf(figure) {
    return this.saved.figures[this.indexOf(figure)];
  }

  /**
   * @param {Element} figure
   * @param {string} link
   */
  keep(figure, link) {
    this.saved.figures[this.indexOf(figure)] = link;
    this.write();
  }

  /** @param {Element} figure */
  indexOf(figure) {
    return [...this.article.querySelectorAll(".ol-figure")].indexOf(figure);
  }

  store() {
    if (!this.article.isConnected) return;
    const blocks = [...this.article.children];
    const block = blocks.findIndex((child) => child.getBoundingClientRect().bottom > 0);
    const offset = blocks[block]?.getBoundingClientRect().top ?? 0;
    Object.assign(this.saved, { block, offset, folds: this.folds.map(({ open }) => open) });
    this.write();
  }

  write() {
    try {
      sessionStorage.setItem(this.key, JSON.stringify(this.saved));
    } catch {
      // The browser's settings forbid storage.
    }
  }

  close() {
    this.listeners.abort();
  }
}
