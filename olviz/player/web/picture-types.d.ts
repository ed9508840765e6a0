// Marks and pictures as `encoding.py` writes them. `marks.py` and `scene.py` explain each field.

import type { Packed, Value } from "./types.js";

interface Placed {
  x: Value;
  y: Value;
  color: string;
  opacity: number;
  name: string;
  term: string;
  when: string;
  first: string;
  outcome: boolean;
  action: string;
  moves_from?: Value[];
}
interface Spanning extends Placed {
  x2: Value;
  y2: Value;
}
export interface Points extends Placed {
  kind: "Points";
  symbol: string;
  size: number;
  hollow: boolean;
  pinned: boolean;
  draggable: boolean;
}
export interface Segments extends Spanning {
  kind: "Segments";
  width: number;
  dash: string;
  arrow: boolean;
}
export interface Boxes extends Spanning {
  kind: "Boxes";
  hollow: boolean;
}
export interface Curve extends Placed {
  kind: "Curve";
  width: number;
  dash: string;
  filled: boolean;
  until?: string;
  value?: string;
}
export interface Labels extends Placed {
  kind: "Labels";
  text: string | string[];
  anchor: "start" | "middle" | "end";
  dx: number;
  dy: number;
  spread: boolean;
  scale?: number;
}
export interface Pixels extends Spanning {
  kind: "Pixels";
  values: Value;
  columns: number;
  gap_color: string;
}
export type Mark = Points | Segments | Boxes | Curve | Labels | Pixels;

interface Picture {
  title: string;
  marks: Mark[];
  action: string;
}
export interface Trace {
  name?: string;
  showlegend?: boolean;
  mode?: string;
  x?: Packed | number[];
  y?: Packed | number[];
  customdata?: Packed;
  type?: string;
  fill?: string;
  fillcolor?: string;
  opacity?: number;
  line?: { color?: string; dash?: string; width?: number };
  marker?: { color?: string; symbol?: string; size?: number };
}
export interface Figure {
  data: Trace[];
  layout: Record<string, unknown>;
}
export interface Chart extends Picture {
  kind: "Chart";
  figure: Figure;
  cursor: string;
  reveal: boolean;
  signed_log: number;
}
export interface Scale {
  low: Value;
  high: Value;
  label: string;
  log: boolean;
  ticks: [number, string][] | null;
  signed_log?: number;
}
export interface Sketch extends Picture {
  kind: "Sketch";
  x: Scale;
  y: Scale;
  equal: boolean;
}

// The player's own types.

/** One direction of a picture: from a value to a pixel, and back. */
export interface Ruler {
  pixel(value: number): number;
  value(pixel: number): number;
}
/** The rulers, the pixels at which the axes end, and the width of the whole picture. */
export interface Axes {
  x: Ruler;
  y: Ruler;
  left: number;
  right: number;
  top: number;
  bottom: number;
  width: number;
}
/** One of a mark's shapes. Its pixels are x, y, and perhaps x2, y2. */
export interface Shape {
  index: number;
  at: number[];
}
/** Where a mark is drawn: its shapes, and the x pixel up to which a curve has grown. */
export interface Pose {
  shapes: Shape[];
  until: number;
}
/** What a picture last drew, and in which frame and step. */
export interface Shown {
  frame: number;
  step: number;
  marks: Mark[];
  poses: Pose[];
}
/** What a picture leaves to the one that takes its place in the next scene. */
export interface PictureMemory {
  panel?: Chart | Sketch;
  /** The ends of a sketch's two axes. */
  ends?: number[][];
  plot?: PlotlyDiv;
  /** The size and the figure that `plot` shows. */
  drawn?: string;
  shown?: Shown;
}
/** An axis in a figure's layout. */
export interface LayoutAxis {
  title?: { text: string; font: { size: number } };
  type?: string;
  range?: number[];
  tickangle?: number;
  tickvals?: number[];
  ticktext?: string[];
}
/** An axis as Plotly has drawn it. These members are private to Plotly. */
export interface PlotlyAxis {
  _offset: number;
  _length: number;
  type: string;
  range: number[];
  c2p(value: number, clip?: boolean): number;
  p2c(pixel: number): number;
}
export interface PlotlyDiv extends HTMLDivElement {
  _fullLayout?: { xaxis: PlotlyAxis; yaxis: PlotlyAxis };
  on?(event: string, listener: () => void): void;
  removeAllListeners?(event: string): void;
}
