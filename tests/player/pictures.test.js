// The geometry of pictures, under `node --test`.

import assert from "node:assert/strict";
import { test } from "node:test";
import { roundValues, transform } from "../../olviz/player/web/axes.js";
import { keepApart } from "../../olviz/player/web/labels.js";
import { legible } from "../../olviz/player/web/lettering.js";
import { isStep } from "../../olviz/player/web/motion.js";
import { between, curveEnd, formerPose } from "../../olviz/player/web/poses.js";
import { traceMarks } from "../../olviz/player/web/traces.js";

const pose = (points, until = Infinity) => ({
  shapes: points.flatMap((at, index) => (at ? [{ index, at }] : [])),
  until,
});

test("a step is one frame or one step inside it, either way", () => {
  const places = [
    [6, 0],
    [4, 3],
    [5, 3],
    [5, 1],
    [5, 0],
    [7, 2],
  ];
  const steps = places.map(([frame, step]) => isStep({ frame: 5, step: 2 }, { frame, step }));
  assert.deepEqual(steps, [true, true, true, true, false, false]);
});

test("a shape moves from its own place, a new one appears, and one that has gone vanishes", () => {
  const [from, to] = [pose([[0, 0], [8, 8], null], 0), pose([null, [12, 16], [5, 5]], 8)];
  assert.deepEqual(between({ kind: "Points" }, from, to, 0.25), pose([null, [9, 10], [5, 5]], 2));
});

test("a curve that gains a point does not move", () => {
  const [from, to] = [
    pose([[0, 0]]),
    pose([
      [4, 4],
      [8, 8],
    ]),
  ];
  assert.deepEqual(between({ kind: "Curve" }, from, to, 0.5), to);
});

test("a bar that changes colour starts from where its twin had it", () => {
  const bar = (when, y) => ({ kind: "Points", x: [1, 2], y, when });
  const marks = [bar("kept", "w"), bar("!kept", "w"), bar("kept", "other")];
  const poses = [
    pose([
      [1, 5],
      [2, 6],
    ]),
    pose([]),
    pose([[1, 9]]),
  ];
  assert.deepEqual(formerPose({ marks, poses }, 1), poses[0]);
});

test("a line ends where it stops, has grown to, or leaves the axes", () => {
  const axes = { left: 0, right: 100, top: 0, bottom: 100 };
  const end = (...line) => curveEnd(pose(...line), axes)?.map(Math.round);
  assert.deepEqual(
    end([
      [0, 80],
      [80, 40],
    ]),
    [80, 40],
  );
  assert.deepEqual(
    end(
      [
        [0, 80],
        [80, 40],
      ],
      40,
    ),
    [40, 60],
  );
  assert.deepEqual(
    end([
      [0, 99],
      [20, -101],
      [90, -500],
    ]),
    [10, -1],
  );
  assert.deepEqual(
    end([
      [-1e4, 30],
      [1e4, 30],
    ]),
    [101, 30],
  );
  assert.deepEqual(end([[0, 80], [20, 70], null, [60, 10]], 40), [20, 70]);
  assert.equal(
    end([
      [0, -50],
      [80, -50],
    ]),
    undefined,
  );
});

test("names keep their order, stay inside, and move only for one that they would cover", () => {
  const names = [
    [0, 99],
    [10, 95],
    [200, 95],
    [0, -30],
  ].map(([left, y]) => ({ left, y, width: 50, size: 20 }));
  keepApart(names, 0, 100);
  assert.deepEqual(
    names.map(({ y }) => y),
    [90, 68, 90, 10],
  );
});

test("ticks are round numbers, and crowded ones give way to 0 and to words", () => {
  assert.deepEqual(roundValues({}, [-1, 11], 3), [0, 5, 10]);
  assert.deepEqual(roundValues({ log: true }, [0.5, 2000], 4), [1, 10, 100, 1000]);
  assert.deepEqual(roundValues({ signed_log: 0.5 }, [-2, 150], 4), [0, 100, 10, 1, -1]);
  const ticks = [
    [-1, "−1"],
    [0, "0"],
    [5, "5"],
    [6, "6"],
    [9, "a"],
    [10, "b"],
  ];
  const kept = legible(ticks, Number, () => 3).map(([, text]) => text);
  assert.deepEqual(kept, ["0", "5", "a", "b"]);
});

test("a chart's line becomes a curve of its true values, under its plain name", () => {
  const data = [{ type: "scatter", name: "a &lt;b&gt;", x: [1], y: [2], customdata: [30] }];
  const [curve] = traceMarks({ figure: { data }, signed_log: 5, reveal: true, cursor: "at" });
  assert.deepEqual([curve.kind, curve.name, curve.y, curve.until], ["Curve", "a <b>", [30], "at"]);
});

test("a signed logarithmic axis gives each power of ten one length, on both sides of 0", () => {
  const [squeeze, stretch] = transform({ signed_log: 0.005 });
  assert.ok(Math.abs(squeeze(10) - squeeze(1) - Math.LN10) < 1e-4);
  assert.equal(squeeze(-3), -squeeze(3));
  assert.ok(Math.abs(stretch(squeeze(7)) - 7) < 1e-12);
});

test("a growing curve ends on its round's own point, however steeply it goes on", () => {
  const axes = { left: 0, right: 100, top: 0, bottom: 100 };
  const steep = [
    [10, 90],
    [10.25, 10],
  ];
  assert.deepEqual(curveEnd(pose(steep, 10.002), axes)?.map(Math.round), [10, 90]);
});
