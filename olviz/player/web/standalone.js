// The player in an exported file. `export.py` is the other end.

import { AddressBar, readPlace, withPlace } from "./address.js";
import { html, loadFont } from "./dom.js";
import { Player } from "./player.js";
import { Shell } from "./shell.js";

/** @import { Place, Scene } from "./types.js" */

/** @param {{ scene: Scene, title: string, place: string, name: string }[]} saved */
export async function start(saved) {
  await loadFont();
  const root = html("div");
  const address = new AddressBar("");
  /** @param {string | null} name */
  const named = (name) => saved.find((one) => name && one.name === name);
  let shown = named(new URLSearchParams(location.search).get("stop")) ?? saved[0];
  const plotly = async () => Reflect.get(window, "Plotly");
  const host = {
    plotly,
    /** @param {HTMLElement} element an article's figure, which is saved under its link */
    embed(element) {
      const one = named(element.dataset.figure ?? "");
      if (!one) return undefined;
      const inner = element.firstElementChild?.appendChild(html("div")) ?? element;
      const still = { plotly, embedded: true, moved() {}, turn() {} };
      const figure = new Player(inner, still, readPlace(new URLSearchParams(one.place)));
      figure.load(one.scene, "");
      return {
        destroy: () => figure.destroy(),
        /** @param {string} theme */
        theme(theme) {
          inner.dataset.theme = theme;
        },
      };
    },
    /** @param {Place} now */
    moved(now) {
      const page = shown.name ? `?stop=${shown.name}` : "";
      if (window === window.top) address.keep(withPlace(page, now));
    },
    /**
     * @param {string} target a stop in this file, or another file
     * @param {number} said
     */
    turn(target, said) {
      const own = `said=${said}&present=${Number(player.place.present)}`;
      const next = named(target);
      if (!next) return location.assign(`${target}?${own}`);
      shown = next;
      player.leave();
      Object.assign(player.place, readPlace(new URLSearchParams(`${own}&${shown.place}`)));
      show();
    },
  };
  // An address with a frame holds the whole place. Otherwise, of two values the first counts.
  const whole = new URLSearchParams(location.search).has("frame");
  const params = new URLSearchParams(whole ? location.search : `${location.search}&${shown.place}`);
  /** @type {Player} */
  const player = new Player(root, host, readPlace(params));
  const shell = new Shell(player, html("div", { class: "ol-visit" }, root), (theme) => {
    root.dataset.theme = theme;
    player.reading?.theme();
  });
  document.body.append(shell.element);
  shell.theme.apply();
  addEventListener("pageshow", ({ persisted }) => persisted && show());
  show();

  function show() {
    player.load(shown.scene, shown.title);
  }
}
