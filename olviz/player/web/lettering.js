// The size of the text in pictures, and ways to fit it that need no layout by the browser.

export const FONT = '"olviz sans", "olviz signs", system-ui, sans-serif';
const SMALLEST = 13;
const PHONE_WIDTH = 480;

/**
 * Font sizes in pixels: of labels, and of ticks and the axes' titles.
 * @param {number} zoom
 */
export function fontSizes(zoom) {
  return Math.min(innerWidth, innerHeight) <= PHONE_WIDTH
    ? { label: 15, tick: 14 }
    : { label: 18 * zoom, tick: 16 * zoom };
}

/** @type {CanvasRenderingContext2D | null} */
let measurer = null;

/**
 * @param {string} text
 * @param {number} size
 */
export function textWidth(text, size, weight = 400, family = FONT) {
  measurer ??= /** @type {CanvasRenderingContext2D} */ (
    document.createElement("canvas").getContext("2d")
  );
  measurer.font = `${weight} ${size}px ${family}`;
  return measurer.measureText(text).width;
}

/**
 * A text that is too long for its room is set a little smaller, and then cut short.
 * @param {string} whole
 * @param {number} wanted its font size if there is room
 * @param {number} room
 */
export function fitted(whole, wanted, room, weight = 400) {
  const natural = textWidth(whole, wanted, weight);
  if (natural <= room) return { text: whole, size: wanted, width: natural };
  const size = Math.max(Math.floor((wanted * room) / natural), SMALLEST);
  let text = whole;
  for (let n = whole.length - 1; n > 0 && textWidth(text, size, weight) > room; n--) {
    text = `${whole.slice(0, n).trimEnd()}…`;
  }
  return { text, size, width: textWidth(text, size, weight) };
}

/**
 * The ticks that can be read: a number that would touch another is left out. 0 and words stay.
 * @param {[number, string][]} ticks
 * @param {(value: number) => number} pixel
 * @param {(text: string) => number} extent how many pixels a text takes along the axis
 */
export function legible(ticks, pixel, extent) {
  const kept = ticks.filter(([, text]) => text === "0" || !/^[−×]?\d/.test(text));
  for (const tick of ticks) {
    /** @param {[number, string]} other */
    const touches = (other) =>
      Math.abs(pixel(other[0]) - pixel(tick[0])) < (extent(other[1]) + extent(tick[1])) / 2;
    if (!kept.includes(tick) && !kept.some(touches)) kept.push(tick);
  }
  return ticks.filter((tick) => kept.includes(tick));
}
