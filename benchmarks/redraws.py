"""From moving the pointer in a drag to the redrawn picture, beside a bare Streamlit rerun."""

import numpy as np
from playwright.sync_api import Locator

from benchmarks.report import header, row, verdict
from benchmarks.steps import ONE_CHART, RERUNS
from tests.browser.driver import Visitor, launched_chromium, serving, streamlit_serving

KNOB = ".ol-knobs [data-key='{}'] [type=range]"
DRAGS = (
    ("/nnpa", "C", KNOB),
    ("/nnpa", "epsilon", KNOB),
    ("/scinol", "epsilon", KNOB),
    ("/regret", "nnpa.C", KNOB),
    ("/projection", "w", ".ol-handle[data-action={}]"),
    ("/projection", "x", ".ol-handle[data-action={}]"),
    ("/descent", "eta", KNOB),
    ("/betting?topic=target&panels=approach,arrival", "distance", KNOB),
)
WATCH = """(element, event) => {
    const player = element.closest(".ol-player");
    const before = player.dataset.query;
    window.redrawn = new Promise((done) => addEventListener(event, async ({ timeStamp }) => {
        const waiting = () => player.dataset.query === before || player.ariaBusy === "true";
        const spent = () => performance.now() - timeStamp;
        while (waiting() && spent() < 4000) await new Promise(requestAnimationFrame);
        done(player.dataset.query === before ? Number.NaN : spent()); // NaN: the value stayed
    }, { once: true, capture: true }));
}"""


def drag_time(visitor: Visitor, control: Locator, moves: int = 11) -> float:
    """The median, in ms. Each move is to a new value, so that nothing comes from the cache."""
    control.scroll_into_view_if_needed()
    player = control.locator("xpath=ancestor::*[contains(@class, 'ol-player')][1]").element_handle()
    sliding = control.get_attribute("type") == "range"
    step = control.bounding_box()["width"] / (moves + 4) if sliding else 4
    (x, y), times = visitor.grab(control, 0.1 if sliding else 0.5), []
    for n in range(1, moves + 1):
        visitor.settle().page.wait_for_timeout(150)
        player.evaluate(WATCH, "pointermove")
        visitor.page.mouse.move(x + n * step, y)
        times.append(visitor.page.evaluate("window.redrawn"))
    visitor.page.mouse.up()
    return float(np.nanmedian(times))


def main() -> None:
    header("page", "dragged", "median, ms", "× a bare rerun", "target")
    with serving() as server, streamlit_serving(ONE_CHART) as peer, launched_chromium() as browser:
        visitor = Visitor(browser, server.url, reduced_motion="reduce")
        visitor.page.goto(peer.url)
        rerun = np.median(visitor.page.evaluate(RERUNS))
        row("a Streamlit app with one chart", "", f"{rerun:.0f}", "", "")
        for link, key, selector in DRAGS:
            ms = drag_time(visitor, visitor.open(link).page.locator(selector.format(key)))
            page = link.partition("?")[0]
            row(
                page,
                f"`{key}`",
                f"{ms:.0f}",
                f"{ms / rerun:.2f}",
                verdict("≤ 1.25×", ms <= 1.25 * rerun),
            )
