// Links, and the browser's history of them. Nothing else writes to the address bar.

/** @import { Place } from "./types.js" */

/**
 * @param {URLSearchParams} params
 * @returns {Place} with frame 0 where the link leaves that to the scene
 */
export function readPlace(params) {
  /** @param {string} name */
  const whole = (name) => Math.max(Math.trunc(Number(params.get(name))) || 0, 0);
  /** @param {string} name */
  const flag = (name) => ["1", "true"].includes(params.get(name)?.toLowerCase() ?? "");
  return {
    frame: whole("frame"),
    step: whole("step"),
    present: flag("present"),
    guess: flag("guess"),
    deep: flag("deep"),
    said: whole("said"),
    embed: flag("embed"),
  };
}

/**
 * A page's link with the player's part added.
 * @param {string} page such as "/nnpa?C=1"
 * @param {Place} place
 */
export function withPlace(page, place) {
  const own = Object.entries(place).flatMap(([name, value]) =>
    value ? [`${name}=${Number(value)}`] : [],
  );
  const [path, query = ""] = page.split("?");
  return `${path}?${[query, ...own].filter(Boolean).join("&")}`;
}

/**
 * A link without some of its parameters. The others keep their spelling.
 * @param {string} link
 * @param {string[]} keys
 */
export function withoutKeys(link, keys) {
  const [path, query] = link.split("?");
  const kept = query?.split("&").filter((pair) => !keys.includes(pair.split("=")[0]));
  return kept ? `${path}?${kept.join("&")}` : path;
}

/** Milliseconds for which the player must rest before its place is written. */
const REST = 120;
/** Milliseconds until a refused write is tried again. WebKit allows 100 writes in 10 seconds. */
const RETRY = 1000;

/** The address bar, for links that start at `root`. */
export class AddressBar {
  /** @type {string[]} what the present entry should hold, and then entries still to be added */
  wanted = [];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  timer;
  written = Number.NEGATIVE_INFINITY;

  /**
   * @param {string} root the path before a link's own, with no slash at its end
   * @param {Pick<History, "pushState" | "replaceState">} [entries]
   * @param {boolean} [folders] whether each page is a folder, as on a static site
   */
  constructor(root, entries = history, folders = false) {
    this.root = root;
    this.folders = folders;
    this.pushState = entries.pushState.bind(entries);
    this.replaceState = entries.replaceState.bind(entries);
  }

  get link() {
    const path = location.pathname.slice(this.root.length).replace(/\/+(index\.html)?$/, "");
    return (path || "/") + location.search;
  }

  /** @param {string} link */
  url(link) {
    return this.root + (this.folders ? link.replace(/^\/\w+/, "$&/") : link);
  }

  /**
   * Hear of Back and Forward. A jump to an anchor of the same page is left to the browser.
   * @param {(link: string) => void} open
   */
  listen(open) {
    /** @param {PopStateEvent} event */
    const hear = (event) => {
      event.stopImmediatePropagation(); // Streamlit would run its script again, to no purpose
      if (this.link === this.wanted.at(-1)) return;
      this.drop();
      open(this.link);
    };
    addEventListener("popstate", hear, { capture: true });
  }

  /**
   * Keep the newest entry up to date: at once, or when the player rests.
   * @param {string} link
   */
  keep(link) {
    const busy = performance.now() < this.written + REST;
    this.want(link);
    if (busy && this.wanted.length === 1) this.writeIn(REST);
    else this.write();
    this.written = performance.now();
  }

  /** @param {string} link */
  replace(link) {
    this.want(link);
    this.write();
  }

  /**
   * Leave a link behind for Back. The next link to be kept begins a new entry.
   * @param {string} link
   */
  leave(link) {
    this.want(link);
    // Inside another page's iframe, Back belongs to that page.
    if (globalThis.self === globalThis.top) this.wanted.push(link);
  }

  /** Forget the writes that are waiting, since their entry is no longer the present one. */
  drop() {
    clearTimeout(this.timer);
    this.wanted = [];
  }

  /** @param {string} link */
  want(link) {
    this.wanted[Math.max(this.wanted.length - 1, 0)] = link;
  }

  /** @param {number} milliseconds */
  writeIn(milliseconds) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.write(), milliseconds);
  }

  /** Write what has changed. If the browser refuses, only the address bar falls behind. */
  write() {
    clearTimeout(this.timer);
    const { wanted } = this;
    let done = this.put(wanted[0], this.replaceState);
    while (done && wanted.length > 1) {
      done = this.put(wanted[1], this.pushState);
      if (done) wanted.shift();
    }
    if (done) return;
    wanted.splice(1, Math.max(wanted.length - 2, 0)); // or it might never catch up
    this.writeIn(RETRY);
  }

  /**
   * @param {string} link
   * @param {History["pushState"]} method
   * @returns {boolean} whether the address bar now holds the link
   */
  put(link, method) {
    const { href } = new URL(this.url(link), location.href);
    const holdsIt = () => href === location.href.split("#")[0];
    try {
      if (!holdsIt()) method(null, "", href);
    } catch {
      // WebKit and Firefox refuse by throwing, and Chromium by doing nothing.
    }
    return holdsIt();
  }
}
