// A scene as `encoding.py` writes it. `scene.py` says what each field means.

import type { Chart, PictureMemory, Sketch } from "./picture-types.js";

export interface Packed {
  dtype: "u1" | "i2" | "i4" | "f4" | "f8";
  shape: string;
  bdata: string;
}
export type Value = number | string | null | (number | null)[] | Packed;
export type Numbers = number | ArrayLike<number>;

interface Sized {
  name: string;
  wide: boolean;
  size: number;
  height: number;
  when: string;
}
export interface Group extends Sized {
  kind: "Row" | "Column";
  panels: Panel[];
}
export interface Text extends Sized {
  kind: "Text";
  html: string;
  title: string;
}
export type Panel = Group | Text | (Sized & (Chart | Sketch | { kind: "Omitted" }));

export interface Frames {
  name: string;
  count: number;
  held: Packed | null;
  start: number;
  caption: string;
  speed: number;
  knob: boolean;
  autoplay: boolean;
  events: Record<string, Packed>;
}
export interface Guide {
  title: string;
  step: number;
  steps: number;
  look: string;
  ask: string;
  choices: string[];
  right: number;
  whys: string[];
  answer: string;
  goal: string;
  met: string;
  light: string;
  back: string;
  onward: string;
  leave: string;
}
export interface Scene {
  headline: string;
  stage: Panel;
  buttons: string;
  more: Panel[];
  frames: Frames | null;
  data: Record<string, Packed>;
  steps: { name: string; counts: Packed; data: Record<string, Packed> } | null;
  words: Record<string, string[]>;
  question: string;
  guide: Guide | null;
  document: string;
  cover: boolean;
  picked: string[];
  offered: string[];
  knobs: Control[];
  glossary: Record<string, { sentence: string; color: string }>;
  about: string;
}

// A reply as `visit/messages.py` writes it.

export interface Notice {
  text: string;
  alert: boolean;
  remedies: { label: string; event: Action }[];
  cause: Action | null;
}
export interface Control {
  kind: string;
  key: string;
  label: string;
  help: string;
  drawer: string;
  fold: string;
  value: string;
  options: string[][];
  column: string;
  event: Action | null;
}
export interface Reply {
  page: string;
  place: Record<string, number> | null;
  trail: (string | null)[];
  title: string;
  menu: string;
  tabs: { label: string; current: boolean; event: Action }[];
  stream: { name: string; transforms: { label: string; event: Action }[] } | null;
  scene: Scene | null;
  digest: string;
  controls: Control[];
  notices: Notice[];
  downloads: [string, string][];
}
/** What comes down the line: a reply, a file's URL, an error, or a sign of life. */
export interface Answer {
  id: number;
  reply?: Reply;
  url?: string;
  file?: string;
  error?: string;
  share?: number;
  words?: string;
}
export interface Wire {
  send(message: object): void;
  /** What to say while it is down. */
  absent?: string;
}
/** What a host gives a visit. */
export interface Surroundings {
  /** What a download's URL starts from. */
  root: URL;
  line: import("./line.js").Line;
  history: Pick<import("./address.js").AddressBar, "keep" | "replace" | "leave">;
  plotly: () => Promise<Plotly>;
  /** The URL of a link. */
  href?(link: string): string;
  /** Whether it shares the page, and so takes the keys only while it has the focus. */
  embedded?: boolean;
  figure?: boolean;
  /** Present where the host takes uploads. */
  files?: { send(file: File): Promise<Uploaded>; edit?(link: string): void };
}
/** How a link names a file that Python now has, or why it was refused. */
export interface Uploaded {
  file?: string;
  error?: string;
}

// The player's own types.

/** What the player tells the page. `kit/view.py` reads it. */
export interface Action {
  name: string;
  index?: number;
  x?: number;
  y?: number;
  value?: string;
  fields?: Record<string, string>;
  frame?: number;
}
/** An action that waits for its answer. */
export interface Pending {
  event: Action;
  /** The same object for all actions of one drag. */
  gesture?: object;
}
/** Where the player is, and how it shows things: its part of the link. */
export interface Place {
  frame: number;
  step: number;
  present: boolean;
  guess: boolean;
  deep: boolean;
  /** The choice made at a lesson's question, from 1. */
  said: number;
  /** Whether it is a bare figure, for another page's iframe. */
  embed: boolean;
}
export interface Plotly {
  react(div: HTMLElement, data: object[], layout: object, config: object): Promise<unknown>;
  purge(div: Element): void;
  toImage(div: Element, options: object): Promise<string>;
}
/** What surrounds the player: the app, or an exported file. */
export interface Host {
  plotly: () => Promise<Plotly>;
  /** Absent in an exported file, which has no Python to ask. */
  send?(action: Action, gesture?: object): void;
  moved(place: Place): void;
  /** Go to one of a guide's targets. */
  turn(target: string, said: number): void;
  embedded?: boolean;
  /** Whether a change of this setting is on its way. */
  awaits?(key: string): boolean;
  href?(link: string): string;
  /** The whole URL of what is on show. */
  url?(): string;
  qr?(url: string): Promise<Answer>;
  embed?(figure: HTMLElement): Embedded | undefined;
}
export interface Embedded {
  theme(theme: "light" | "dark"): void;
  destroy(): void;
}
/** What a panel leaves to the one that takes its place in the next scene. A text leaves its size. */
export interface Memory extends PictureMemory {
  width?: number;
  height?: number;
}
/** What a panel can reach. */
export interface Stage {
  record: import("./record.js").SceneRecord;
  plotly: () => Promise<Plotly>;
  /** How much larger than usual type and lines are. */
  zoom: number;
  act: ((action: Action, gesture?: object) => void) | null;
  href: ((link: string) => string) | null;
  drag: import("./drag.js").Drag;
  terms: import("./terms.js").Terms;
  memory(key: string): Memory;
  seek(frame: number, settle: boolean): void;
  /** Run `callback` whenever `element` changes size, for as long as this scene is shown. */
  watch(element: Element, callback: () => void): void;
  /** Keep the player busy until this drawing is done. */
  await(drawing: Promise<unknown>): void;
}
export interface Widget {
  element: HTMLElement;
  update(): void;
}
