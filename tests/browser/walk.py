"""A seeded random walk. After each action the controls, the address and the picture agree."""

from urllib.parse import parse_qsl, urlsplit

from tests.visit.walker import OTHER, TINY

SEEN = """() => ({
    link: location.pathname + location.search,
    query: document.querySelector(".ol-player")?.dataset.query,
    frame: document.querySelector(".ol-player")?.dataset.frame,
    words: document.querySelector(".ol-headline")?.innerText,
    controls: [...document.querySelectorAll(".ol-setting:is(.ol-list, .ol-slider, .ol-whole)")].map(
        (setting) => [setting.dataset.key, setting.querySelector("select, [type=text]").value]),
})"""
BUTTONS = ":is(.ol-screen button[data-action], .ol-tab, .ol-stream .ol-chip):enabled:visible"
LISTS = ".ol-list select:visible"


def look(visitor):
    address = visitor.settle().address
    seen = visitor.page.evaluate(SEEN)
    if seen.get("query") is not None:
        assert dict(parse_qsl(seen["query"])).items() <= address.items()
        assert address.get("frame", "1") == seen["frame"]
    for key, value in seen["controls"]:
        if value.startswith("file:"):
            assert address["file"].startswith(value[5:])
        elif key in address:
            assert value == address[key], key
    return urlsplit(seen["link"]).path, address, seen.get("words"), seen["controls"]


def act(visitor, chance, go_to, uploads):
    page, roll = visitor.page, chance.random()
    if roll < 0.55:
        visitor.drawer("stream" if page.locator(".ol-stream").is_visible() else "settings")
    buttons, lists = page.locator(BUTTONS).all(), page.locator(LISTS).all()
    if roll < 0.15 and uploads and page.locator(".ol-file").count():
        file = chance.choice([TINY, OTHER])
        visitor.upload(file.name, file.data)
    elif roll < 0.4 and lists:
        chosen = chance.choice(lists)
        values = chosen.evaluate("list => [...list.options].map(({ value }) => value)")
        chosen.select_option(chance.choice([v for v in values if v not in ("openml", "digits")]))
    elif roll < 0.55 and (sliders := page.locator(".ol-slider [type=range]:visible").all()):
        slider = chance.choice(sliders)
        across = chance.uniform(0.1, 0.7) * slider.bounding_box()["width"]
        slider.click(position={"x": across, "y": 8})
    elif roll < 0.8 and buttons:
        chance.choice(buttons).click()
    else:
        go_to(chance)


def walk(visitor, chance, go_to, steps, *, uploads=True):
    """`go_to` opens some page from the host's menu."""
    page, behind, ahead = visitor.page, [], []
    for _ in range(steps):
        page.evaluate("document.activeElement.blur()")
        visitor.press(*["ArrowLeft", "ArrowRight", "ArrowRight"][: chance.randrange(4)])
        here, roll = look(visitor), chance.random()
        if roll < 0.25 and behind:
            page.go_back()
            ahead.append(here)
            assert look(visitor) == behind.pop()
        elif roll < 0.45 and ahead:
            page.go_forward()
            behind.append(here)
            assert look(visitor) == ahead.pop()
        elif 0.45 < roll < 0.52:
            page.reload()
            assert look(visitor) == here
        else:
            act(visitor, chance, go_to, uploads)
            there = look(visitor)
            if _page_of(there) != _page_of(here):
                behind, ahead = [*behind, here], []


def _page_of(seen):
    return seen[0], {key: value for key, value in seen[1].items() if key not in ("frame", "step")}
