// The count of problems solved, and the format in which the browser stores it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { newSkill, noted, readProgress } from "../../olviz/player/web/progress.js";

/** Show a problem of two steps at each of these stages. A stage such as "1!" has had help. */
function shown(skill, problem, stages = "0 1 2") {
  const attempts = stages.split(" ").map((stage) => ({
    ...{ problem, steps: 2 },
    ...{ done: Number(stage[0]), helped: stage.endsWith("!") },
  }));
  return attempts.reduce((before, attempt) => noted(before, attempt, 3), skill);
}
const two = shown(shown(newSkill(), "a"), "b");

test("the third fresh problem in a row masters a skill, for good", () => {
  const three = shown(two, "c");
  assert.deepEqual([two.streak, two.mastered, three.streak, three.mastered], [2, false, 3, true]);
  const later = shown(three, "d", "0 0!");
  assert.deepEqual([later.streak, later.mastered], [0, true]);
});

test("a problem counts once, through reloads and Back", () => {
  assert.equal(shown(two, "b", "2 2 1 0 1 2").streak, 2);
  assert.equal(shown(two, "b", "0 0!").streak, 2);
  assert.equal(shown(two, "c", "0 1 1 0 1 2 1 2").streak, 3);
});

test("help ends the streak, and Back does not undo it", () => {
  const skill = shown(two, "c", "0 1 1! 1 2");
  assert.deepEqual([skill.streak, skill.problems.c], [0, "helped"]);
  assert.equal(shown(skill, "c").streak, 0);
});

test("a link to somebody's work neither counts nor ends the streak", () => {
  for (const stages of ["2", "1 2", "0 2", "0! 0 1 2"]) {
    const skill = shown(two, "c", stages);
    assert.deepEqual([skill.streak, skill.problems.c], [2, "seen"]);
  }
});

test("version 1 opens whole", () => {
  const stored =
    '{"version":1,"skills":{"ogd":{"streak":2,"mastered":false,"problems":{"a":"solved","b":"solved","c":1}}}}';
  assert.deepEqual(readProgress(stored).skills.ogd, shown(two, "c", "0 1"));
  assert.equal(JSON.stringify(readProgress(stored)), stored);
});

test("anything else is no progress", () => {
  const broken = ['{"version":1}', '{"version":1,"skills":{"ogd":null}}', '{"version":1,"sk'];
  for (const text of [null, "", "3", '{"version":0,"skills":{}}', ...broken]) {
    assert.deepEqual(readProgress(text), { version: 1, skills: {} });
  }
});
