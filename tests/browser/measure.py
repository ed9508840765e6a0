"""How much of the screen a page gives to its pictures, and the targets for that."""

from dataclasses import dataclass

MEASURE = """() => {
    const all = (selector) => [...document.querySelectorAll(selector)].filter(
        (one) => one.checkVisibility({ visibilityProperty: true }) && !one.closest("[hidden]"));
    const box = (element) => element.getBoundingClientRect();
    const name = (element) => (element.ariaLabel || element.dataset.panel || element.innerText
        || element.labels?.[0]?.innerText || element.className).slice(0, 40);
    const inSight = ({ left, right, top, bottom }) =>
        Math.max(Math.min(right, innerWidth) - Math.max(left, 0), 0)
        * Math.max(Math.min(bottom, innerHeight) - Math.max(top, 0), 0);
    const overflows = (element) => element.scrollHeight > element.clientHeight + 2;
    const scrolls = all("html, main > .ol-visit").some(overflows);
    const pictures = all(".ol-stage figure").map(box);
    const parts = all(".ol-stage .ol-panel, .ol-controls :is(button, input, select), .ol-guide");
    const outside = (part) => box(part).right > innerWidth + 1
        || (innerWidth > 760 && box(part).bottom > innerHeight + 1);
    const labels = all(".ol-stage .ol-overlay text").filter((label) => {
        const [own, frame] = [box(label), box(label.closest(".ol-surface"))];
        return label.textContent && own.width && (own.left < frame.left - 3
            || own.right > frame.right + 3 || own.top < frame.top - 6
            || own.bottom > frame.bottom + 6);
    });
    const [answer] = all(".ol-headline");
    const type = answer && getComputedStyle(answer);
    return {
        width: innerWidth,
        share: pictures.reduce((sum, one) => sum + inSight(one), 0) / (innerWidth * innerHeight),
        top: Math.round(Math.min(...pictures.map(({ top }) => top + scrollY), 9999)),
        controls: all(".ol-shell :is(button, input, select, textarea, summary)")
            .filter((control) => !control.closest(".ol-nav")).map(name),
        scrolls,
        cut_off: [
            ...parts.filter((part) => outside(part)
                || (part.matches(".ol-text, .ol-guide") && overflows(part))).map(name),
            ...labels.map((label) => `label ${label.textContent}`),
        ],
        answer_lines: answer ? Math.round(box(answer).height / parseFloat(type.lineHeight)) : 0,
        control_rows: all(".ol-controls").map((row) => box(row).height > 70 ? 2 : 1)[0] ?? 0,
    };
}"""


@dataclass(frozen=True)
class Measures:
    width: int
    """The window's, in pixels."""
    share: float
    """The part of the window that charts and sketches cover, with their titles."""
    top: int
    """How far down the first of them starts."""
    controls: list[str]
    """Every button, box, list and slider in sight, besides the menu."""
    scrolls: bool
    cut_off: list[str]
    answer_lines: int
    control_rows: int
    """1, or 2 if the row under the stage wraps."""

    @property
    def misses(self):
        """The targets that the page misses, in words. A phone may scroll."""
        phone = self.width <= 760
        checks = {
            f"pictures cover {self.share:.0%}, under 45%": phone or self.share >= 0.45,
            f"pictures start at {self.top} px": self.top <= (280 if phone else 180),
            f"{len(self.controls)} controls: {self.controls}": len(self.controls) <= 14,
            "the page scrolls": phone or not self.scrolls,
            f"cut off: {self.cut_off}": not self.cut_off,
        }
        return [words for words, met in checks.items() if not met]
