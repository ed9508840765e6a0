// The player's pure parts, under `node --test`.

import assert from "node:assert/strict";
import { test } from "node:test";
import { readPlace, withoutKeys, withPlace } from "../../olviz/player/web/address.js";
import { list, number, styled } from "../../olviz/player/web/format.js";
import { Playhead } from "../../olviz/player/web/playhead.js";
import { Queue } from "../../olviz/player/web/queue.js";
import { lowerBound, SceneRecord } from "../../olviz/player/web/record.js";
import { findRecord } from "../../olviz/player/web/records.js";
import "./pictures.test.js";
import "./progress.test.js";

function packed(values) {
  const shape = Array.isArray(values[0])
    ? `${values.length},${values[0].length}`
    : `${values.length}`;
  const bdata = Buffer.from(Float64Array.from(values.flat()).buffer).toString("base64");
  return { dtype: "f8", shape, bdata };
}

/** Frames 1, 2, 3 and 9 of 9. Frame 2 has two steps. */
function record() {
  return new SceneRecord({
    question: "?",
    guide: null,
    frames: { count: 9, held: packed([1, 2, 3, 9]), events: { odd: packed([3, 9]) } },
    data: {
      a: packed([10, 20, 0, 90]),
      w: packed([
        [1, 0],
        [2, 0],
        [3, 1],
        [4, 1],
      ]),
    },
    steps: { counts: packed([0, 2, 0, 0]), data: { a: packed([21, 22]), k: packed([7, 8]) } },
  });
}

function playhead(query = "", fetch = null) {
  const head = new Playhead(record(), readPlace(new URLSearchParams(query)), () => {}, fetch);
  head.go(1);
  return head;
}

const walk = (head, move, count) =>
  Array.from({ length: count }, () => {
    head[move]();
    return `${head.place.frame}.${head.place.step}${head.concealed ? "?" : ""}`;
  }).join(" ");

test("numbers are written as people read them", () => {
  const values = [0.12345, -2, 123456.7, 1.5e-7, 0.3125, 999.6, Number.NaN, -Infinity];
  const texts = ["0.123", "−2", "123,457", "1.5e−7", "0.313", "1,000", "–", "−∞"];
  assert.deepEqual(
    values.map((value) => number(value)),
    texts,
  );
  assert.deepEqual(
    [styled(0.125, "%"), styled(-1, "()"), styled(1 / 3, "5")],
    ["12.5%", "(−1)", "0.33333"],
  );
  assert.equal(list(["a", "b", "c"], 2), "a, b, … 1 more");
});

test("a place goes into a link and comes back", () => {
  const place = readPlace(new URLSearchParams("frame=7&guess=True&step=-1&deep=no"));
  assert.equal(withPlace("/nnpa?C=1", place), "/nnpa?C=1&frame=7&guess=1");
  assert.deepEqual(readPlace(new URLSearchParams(withPlace("/", place).slice(1))), place);
});

test("a record gives its row, and a step hides its frame's column", () => {
  const shown = record();
  assert.deepEqual(
    [5, 7, 100].map((frame) => shown.nearest(frame)),
    [2, 3, 3],
  );
  shown.row = 1;
  assert.deepEqual([shown.get("a"), shown.get("w[0]"), shown.get("k")], [20, 2, Number.NaN]);
  shown.step = 2;
  assert.deepEqual([shown.get("a"), shown.get("k"), shown.get("steps")], [22, 8, 2]);
  assert.deepEqual(
    [shown.test("a=22|5&!k=7"), shown.test("w"), shown.any("w&!step")],
    [1, [1, 0], false],
  );
  assert.deepEqual([shown.sample(() => shown.frame, 2), shown.row, shown.step], [[2, 3], 1, 2]);
  assert.throws(() => shown.get("absent"), /no column/);
  assert.deepEqual(
    [0, 2, 3].map((value) => lowerBound([1, 2, 2], value)),
    [0, 1, 3],
  );
});

test("stepping skips a frame's steps, unless every step is wanted", () => {
  assert.equal(walk(playhead(), "next", 4), "2.0 3.0 9.0 9.0");
  const deep = playhead("deep=1");
  assert.equal(walk(deep, "next", 4), "2.0 2.1 2.2 3.0");
  assert.equal(walk(deep, "previous", 5), "2.2 2.1 2.0 1.0 1.0");
});

test("guessing takes two presses a frame", () => {
  assert.equal(walk(playhead("guess=1"), "next", 3), "1.0 2.0? 2.0");
});

test("a frame that is not held is asked for once", () => {
  const asked = [];
  const head = playhead("", (frame) => asked.push(frame));
  head.go(6, { settle: false });
  head.go(5);
  head.go(5);
  assert.deepEqual([asked, head.waiting, head.place.frame], [[5], true, 5]);
});

test("jumps go round at the ends", () => {
  const head = playhead();
  const frames = [1, 1, 1, -1].map((way) => {
    head.jump("odd", way);
    return head.place.frame;
  });
  assert.deepEqual(frames, [3, 9, 3, 9]);
});

test("leaving keys out of a link spares those that only end alike", () => {
  const link = "/nnpa?present=1&represent=1&moves=1:2,3:4&knobs=C";
  assert.equal(withoutKeys(link, ["present", "knobs"]), "/nnpa?represent=1&moves=1:2,3:4");
});

test("a drag sends its newest value, and makes one entry in the history", () => {
  const [queue, gesture] = [new Queue(), {}];
  const action = (value, more) => ({ event: { value }, ...more });
  queue.pending.push(action("a"), action("b"), action("1", { gesture }), action("2", { gesture }));
  assert.deepEqual(
    queue.take().map(({ event }) => event.value),
    ["a", "b", "2"],
  );
  queue.pending.push(action("3", { gesture }));
  assert.deepEqual(queue.answered(["/x", null, "/y"]), ["/x", "/y"]);
  assert.equal(queue.take().length, 1);
  assert.deepEqual(queue.answered(["/z"]), []);
});

test("presses past either end of a recorded lesson stay there, and need no Python", () => {
  const [first, last] = ["/?lesson=a&stop=1", "/?lesson=a&stop=2"];
  const index = {
    [first]: { file: "1", back: "", onward: last },
    [last]: { file: "2", back: first, onward: "" },
  };
  /** @param {string[]} values */
  const after = (...values) =>
    findRecord(
      index,
      first,
      values.map((value) => ({ name: "lesson", value })),
    );
  assert.deepEqual(after("onward", "onward")?.trail, [first, null]);
  assert.equal(after("onward", "back", "back")?.entry.file, "1");
  assert.equal(after("leave"), null);
});
