// Light or dark: as the surroundings have it, unless the visitor chooses.

export class Theme {
  /** The visitor's choice: "light", "dark", or "" for none. */
  chosen = "";
  system = matchMedia("(prefers-color-scheme: dark)");
  /** Whether the surroundings are dark. A host may know better than the system. */
  isDark = () => this.system.matches;

  /**
   * @param {(theme: "light" | "dark") => void} paint
   * @param {AbortSignal} signal ends its listening
   */
  constructor(paint, signal) {
    this.paint = paint;
    try {
      this.chosen = localStorage.getItem("olviz theme") ?? "";
    } catch {
      // The browser's settings forbid storage.
    }
    this.system.addEventListener("change", () => this.apply(), { signal });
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

  apply() {
    const dark = this.chosen ? this.chosen === "dark" : this.isDark();
    this.paint(dark ? "dark" : "light");
  }
}
