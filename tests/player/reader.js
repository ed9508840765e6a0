// Fills slots and tests conditions for Python's tests, with the player's own code.
// Each line of input is a question in JSON, and each line of output its answer. See node.py.

import { createInterface } from "node:readline";
import { number } from "../../olviz/player/web/format.js";
import { SceneRecord } from "../../olviz/player/web/record.js";
import { fill } from "../../olviz/player/web/template.js";

let record;

const QUESTIONS = {
  load(scene) {
    record = new SceneRecord(scene);
    return null;
  },
  read(row, step, slots, conditions) {
    Object.assign(record, { row, step });
    const isUndefined = (slot) =>
      !slot.endsWith(":set") && Number.isNaN(record.get(slot.split(":")[0]));
    return {
      texts: slots.map((slot) => fill(`«${slot}»`, record)),
      undefined: slots.filter(isUndefined),
      entries: conditions.map((condition) => record.test(condition)),
      holding: conditions.filter((condition) => record.any(condition)),
    };
  },
  numbers: (values, digits) => values.map((value) => number(value, digits)),
};

for await (const line of createInterface({ input: process.stdin })) {
  const [question, ...details] = JSON.parse(line);
  try {
    console.log(JSON.stringify({ answer: QUESTIONS[question](...details) }));
  } catch (error) {
    console.log(JSON.stringify({ error: error.message }));
  }
}
