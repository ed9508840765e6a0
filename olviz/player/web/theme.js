// Light or dark: as the surroundings have it, unless the visitor chooses. Paper is always light.

/** @import { Player } from "./player.js" */

export class Theme {
  /** The visitor's choice: "light", "dark", or "" for none. */
  chosen = "";
  system = matchMedia("(prefers-color-scheme: dark)");
  /** Whether the surroundings are dark. A host may know better than the system. */
  isDark = () => this.system.matches;
  printing = false;

  /**
   * @param {(theme: "light" | "dark") => void} paint
   * @param {Player} player
   */
  constructor(paint, { listeners: { signal } }) {
    this.paint = paint;
    try {
      this.chosen = localStorage.getItem("olviz theme") ?? "";
    } catch {
      // The browser's settings forbid storage.
    }
    this.system.addEventListener("change", () => this.apply(), { signal });
    addEventListener("beforeprint", () => this.forPaper(true), { signal });
    addEventListener("afterprint", () => this.forPaper(false), { signal });
  }

  /** @param {string} theme */
  choose(theme) {
    this.chosen = theme;
    this.apply();
    try {
      localStorage.setItem("olviz theme", theme);
    } catch {
      // It lasts until the next load.
    }
  }

  /** @param {boolean} printing */
  forPaper(printing) {
    this.printing = printing;
    this.apply();
  }

  apply() {
    const dark = this.chosen ? this.chosen === "dark" : this.isDark();
    this.paint(dark && !this.printing ? "dark" : "light");
  }
}
