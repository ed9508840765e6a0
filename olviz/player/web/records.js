// Answers that a site ships, which need no Python. `hosts/site/records.py` makes them.

/** @import { Action, Reply } from "./types.js" */
/** @typedef {{ file: string, place?: Record<string, number>, back?: string, onward?: string }} Entry */
/** @typedef {{ entry: Entry, place: Record<string, number> | null, trail: (string | null)[] }} Found */

const PLACE = /^(frame|step|present|guess|deep|said)=/;

/**
 * A link without the player's part. One with only a frame is not the bare address.
 * @param {string} link
 */
function keyOf(link) {
  const [path, query = ""] = link.split("?");
  const pairs = query.split("&").filter((pair) => pair && !pair.startsWith("present="));
  return pairs.length ? `${path}?${pairs.filter((pair) => !PLACE.test(pair)).join("&")}` : path;
}

/**
 * Where a link and its events lead, if they only turn pages and every page is recorded.
 * @param {Record<string, Entry>} index
 * @param {string} link
 * @param {Action[]} events
 * @returns {Found | null}
 */
export function findRecord(index, link, events) {
  let entry = index[keyOf(link)];
  let [here, said] = [link, 0];
  const trail = [];
  for (const { name, value = "", index: choice = 0 } of events) {
    const turn = value === "onward" || value === "back" ? entry?.[value] : undefined;
    const next = { page: `/${value}`, link: value, lesson: turn }[name];
    if (name === "lesson" && next === "") {
      trail.push(null); // a clicker stays on a lesson's first or last stop
      continue;
    }
    if (!next) return null;
    trail.push(here);
    [here, said, entry] = [next, choice, index[keyOf(next)]];
  }
  if (!entry) return null;
  const given = Object.fromEntries(new URLSearchParams(here.split("?")[1]));
  const present = Number(new URLSearchParams(link.split("?")[1]).get("present"));
  const own = Object.entries(given).filter(([key]) => PLACE.test(`${key}=`));
  const place = entry.place ?? Object.fromEntries(own.map(([key, text]) => [key, Number(text)]));
  return { entry, trail, place: events.length || entry.place ? { ...place, present, said } : null };
}

/**
 * @param {Found} found
 * @returns {Promise<Reply>}
 */
export async function recordedReply({ entry, place, trail }) {
  const response = await fetch(new URL(entry.file, import.meta.url));
  return { ...(await response.json()), place, trail };
}
