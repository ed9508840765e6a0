// The browser's half of a visit: it sends what the visitor does, and shows what comes back.
// `olviz/visit/` is the other half, and decides everything.

import { readPlace, withoutKeys, withPlace } from "./address.js";
import { Bookmark } from "./bookmark.js";
import { html, save } from "./dom.js";
import { fileChooser, NO_FILES } from "./files.js";
import { Notices } from "./notices.js";
import { Player } from "./player.js";
import { Queue } from "./queue.js";

/** @import { Action, Reply, Surroundings } from "./types.js" */

/** Milliseconds that an answer may take before a newer action cuts it short. */
const PATIENCE = 600;
let visits = 0;

export class Visit {
  channel = `visit ${++visits}`;
  queue = new Queue();
  /** The link on show, without the player's part. */
  page = "";
  place = readPlace(new URLSearchParams());
  /** Whether a link is being opened, so that what is on show belongs to another. */
  opening = false;
  digest = "";
  askedAt = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  timer;
  /** @type {Reply | null} */
  reply = null;
  /** @type {Set<(reply: Reply) => void>} told of each reply */
  observers = new Set();
  /** @type {Bookmark | null} */
  bookmark = null;
  /** Whether a reply is being put on show. The history is written once, when it is. */
  showing = false;
  /** Files go one at a time, so that the last one chosen ends up on show. */
  lastUpload = Promise.resolve();
  uploading = 0;
  chooser = fileChooser(this);

  /** @param {Surroundings} host */
  constructor(host) {
    this.host = host;
    this.notices = new Notices((event) => this.send(event), host.line);
    this.player = new Player(
      html("div"),
      {
        plotly: host.plotly,
        send: (action, gesture) => this.send(action, gesture),
        turn: (value, index) => this.send({ name: "lesson", value, index }),
        moved: () => this.moved(),
        awaits: (key) => this.queue.holds(key),
        embedded: host.embedded,
        href: host.href,
        url: () => (host.href ? new URL(host.href(this.link), host.root).href : this.link),
        qr: host.href && ((qr) => host.line.ask(`${this.channel} qr`, { qr })),
        embed: (element) => this.figure(element),
      },
      this.place,
    );
    this.element = html("div", { class: "ol-part ol-visit" }, this.notices.element);
    if (host.files) this.element.append(this.chooser);
  }

  get link() {
    return this.opening ? this.page : withPlace(this.page, this.place);
  }

  get address() {
    return this.page.split("?")[0].replaceAll("/", "");
  }

  /**
   * Show a link. Whatever was waiting belonged to another.
   * @param {string} link
   */
  open(link) {
    this.player.pause();
    this.player.drag.forget();
    this.page = link;
    this.opening = true;
    this.queue = new Queue();
    this.ask();
  }

  /**
   * @param {Action} action
   * @param {object} [gesture] the same object for all actions of one drag
   */
  send(action, gesture) {
    if (action.name === "choose_file") {
      return this.host.files ? this.chooser.click() : this.fail(NO_FILES);
    }
    const { frame, step } = this.opening
      ? readPlace(new URLSearchParams(this.page.split("?")[1]))
      : this.place;
    const page = this.reply?.page.slice(1).split("?")[0] ?? this.address;
    const event = { ...action, page, frame: action.name === "fetch" ? action.frame : frame, step };
    // Only the last of several frames that were asked for is still wanted.
    const fetching = action.name === "fetch";
    if (!fetching) this.player.drag.note(gesture);
    this.queue.pending.push({ event, gesture: fetching ? this : gesture });
    if (!this.host.line.waiting.has(this.channel)) this.ask();
    else this.timer ??= setTimeout(() => this.ask(), this.askedAt + PATIENCE - performance.now());
  }

  async ask() {
    clearTimeout(this.timer);
    this.timer = undefined;
    const asked = performance.now();
    this.askedAt = asked;
    const events = this.queue.take().map(({ event }) => event);
    const question = { link: this.link, events, has: this.digest, figure: this.host.figure };
    this.wait(true);
    const { reply, error } = await this.host.line.ask(
      this.channel,
      question,
      this.notices.progress,
    );
    await this.player.released();
    if (this.askedAt !== asked) return;

    for (const link of this.queue.answered(reply?.trail ?? [])) this.host.history.leave(link);
    const quiet = !this.opening && events.every(({ name }) => name === "fetch");
    if (reply) this.show(reply);
    if (error) this.fail(error);
    else if (reply && this.reply && !quiet) this.notices.show(reply.notices, this.player.root);
    if (this.queue.pending.length) this.ask();
    else this.wait(false);
  }

  /** @param {Reply} reply */
  show(reply) {
    const { player, place, opening } = this;
    if (reply.place || opening) {
      const given = Object.entries(reply.place ?? {}).map(([key, value]) => [key, `${value}`]);
      const next = readPlace(new URLSearchParams(reply.place ? given : this.page.split("?")[1]));
      // Presenter view belongs to the room, and a bare figure to its iframe, so they last.
      Object.assign(place, next, this.reply ? { present: place.present, embed: place.embed } : {});
      this.queue.moveTo(place);
      player.leave();
    }
    const scene = reply.digest === this.digest ? this.reply?.scene : reply.scene;
    const otherPage = reply.page.split("?")[0] !== this.page.split("?")[0];
    const turned = opening || otherPage || scene?.document !== this.reply?.scene?.document;
    this.reply = { ...reply, scene: scene ?? null };
    [this.page, this.digest, this.opening] = [reply.page, reply.digest, false];
    player.root.dataset.query = reply.page.split("?")[1];
    this.showing = true;
    try {
      if (scene && !player.root.parentNode) this.element.append(player.root);
      if (!scene) player.unload(reply.title);
      else if (player.head?.record.scene !== scene) player.load(scene, reply.title);
      else player.knobs.show(scene.knobs); // one of them may hold a value that was refused
    } finally {
      this.showing = false;
    }
    if (player.drag.held) this.host.history.keep(this.link);
    else this.host.history.replace(this.link);
    for (const tell of this.observers) tell(this.reply);
    if (turned && !this.host.embedded) this.scrollToStart();
  }

  /** A page opens at its top, and an article where its reader left it. */
  scrollToStart() {
    const article = this.player.reading?.element;
    this.bookmark?.close();
    this.bookmark = article ? new Bookmark(this.page, article) : null;
    if (!article) for (const box of [window, this.element]) box.scrollTo(0, 0);
  }

  /**
   * Send a file to the server, and then have the page use it.
   * @param {File} file
   */
  upload(file) {
    const { files } = this.host;
    if (!files) return this.fail(NO_FILES);
    this.uploading++;
    this.wait(true);
    this.notices.progress(0, `Uploading ${file.name}`);
    this.lastUpload = this.lastUpload.then(async () => {
      const { file: value, error = "" } = await files.send(file);
      this.uploading--;
      if (!value) {
        this.wait(this.host.line.waiting.has(this.channel));
        return this.fail(error);
      }
      if (this.reply?.scene?.guide) this.send({ name: "lesson", value: "leave" });
      this.send({ name: "upload", value });
    });
  }

  /**
   * Bring an article's figure to life, as a visit of its own on the same line.
   * @param {HTMLElement} element
   */
  figure(element) {
    const { figure: link = "", where } = element.dataset;
    const anchor = element.querySelector("p > a:last-child");
    /** @param {string} now */
    const keep = (now) => {
      if (now.split("?")[0] !== link.split("?")[0]) return;
      this.bookmark?.keep(element, now);
      if (!(anchor instanceof HTMLAnchorElement)) return;
      anchor.dataset.link = withoutKeys(now, ["panels", "knobs"]);
      anchor.href = this.host.href?.(anchor.dataset.link) ?? "#";
    };
    const { root, line, plotly, href } = this.host;
    const visit = new Visit({
      ...{ root, line, plotly, href, embedded: true, figure: true },
      history: { keep, replace: keep, leave() {} },
    });
    visit.observers.add(({ page, notices }) => {
      if (notices.length) visit.element.dataset.where = where;
      const stays = page.split("?")[0] === link.split("?")[0];
      if (!stays) this.send({ name: "link", value: visit.link });
    });
    element.firstElementChild?.append(visit.element);
    visit.open(this.bookmark?.linkOf(element) ?? link);
    return visit;
  }

  destroy() {
    this.host.line.waiting.delete(this.channel);
    this.wait(false);
    this.player.destroy();
  }

  /** @param {string} text */
  fail(text) {
    this.notices.show([{ text, alert: true, remedies: [], cause: null }]);
    if (!this.reply) return;
    for (const tell of this.observers) tell(this.reply); // controls go back to their values
    this.player.knobs.show(this.reply.scene?.knobs ?? []);
  }

  /** @param {boolean} asking */
  wait(asking) {
    const waiting = asking || this.uploading > 0;
    this.element.classList.toggle("ol-asking", waiting);
    this.notices.wait(waiting, Boolean(this.reply));
  }

  moved() {
    if (!this.opening && !this.showing) this.host.history.keep(this.link);
  }

  /** @param {"light" | "dark"} theme */
  theme(theme) {
    this.element.dataset.theme = this.player.root.dataset.theme = theme;
    this.player.reading?.theme();
  }

  /** @param {string} name */
  async download(name) {
    const question = { link: this.link, download: name };
    const { url, error } = await this.host.line.ask(`${this.channel} ${name}`, question);
    if (url) save(new URL(url, this.host.root).href, name);
    else this.fail(error ?? "");
  }
}
