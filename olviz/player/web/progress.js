// A student's progress in the exercises, as the browser stores it. Python marks the answers, and
// says how many problems in a row master a skill. This only keeps the count.

/**
 * @typedef {object} Skill
 * @property {number} streak fresh problems in a row that were solved without help
 * @property {boolean} mastered it stays so, though a later streak is broken
 * @property {Record<string, number | "solved" | "helped" | "seen">} problems for each one, the
 *   steps done so far, or why it can no longer count
 */
/** @typedef {{ version: number, skills: Record<string, Skill> }} Progress */
/** @typedef {{ problem: string, done: number, steps: number, helped: boolean }} Attempt */

export const KEY = "olviz practice";
const VERSION = 1;

/**
 * @param {string | null} text what was stored. Anything unknown counts as no progress.
 * @returns {Progress}
 */
export function readProgress(text) {
  try {
    const stored = JSON.parse(text ?? "");
    const skills = Object.values(stored.skills);
    const sound = skills.every((one) => Number.isInteger(one.streak) && one.problems);
    if (stored.version === VERSION && sound) return stored;
  } catch {
    // Nothing is stored, or something else is.
  }
  return { version: VERSION, skills: {} };
}

/** @returns {Skill} */
export function newSkill() {
  return { streak: 0, mastered: false, problems: {} };
}

/**
 * The skill after an attempt has been on show. Back and reloads show the same one again.
 * @param {Skill} skill
 * @param {Attempt} attempt
 * @param {number} needed
 * @returns {Skill}
 */
export function noted(skill, { problem, done, steps, helped }, needed) {
  const before = skill.problems[problem] ?? -1;
  if (typeof before === "string") return skill;
  /** @type {(state: Skill["problems"][string], streak?: number) => Skill} */
  const now = (state, streak = skill.streak) => ({
    streak,
    mastered: skill.mastered || streak >= needed,
    problems: { ...skill.problems, [problem]: state },
  });
  if (helped && before >= 0) return now("helped", 0);
  // A link that opens in the middle of a problem shows answers which were not given here.
  if (helped || done > before + 1) return now("seen");
  return done === steps ? now("solved", skill.streak + 1) : now(Math.max(done, before));
}
