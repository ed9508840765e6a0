"""A visitor with no browser: a history of links, and all that can be done on the page on show."""

import re
from dataclasses import replace
from html import unescape

from olviz.kit.context import Upload
from olviz.kit.page_files import page_files
from olviz.kit.view import Event
from olviz.visit.lessons import locate
from olviz.visit.visit import Visit
from tests.views.scenes import panels

TINY = Upload("tiny.csv", b"first,second,y\n3,1,10\n1,1,1\n2,5,2.5\n4,2,7\n")
OTHER = Upload("other.csv", b"age,cement,water,y\n3,5,1,9.5\n1,7,2,1\n2,6,4,2\n5,9,3,4\n")
RATINGS = Upload(
    "ratings.csv",
    b"user,item,rating\n"
    + "".join(f"u{a},i{b},{a * b}\n" for a in range(1, 6) for b in range(1, 5)).encode(),
)
BUTTON = re.compile(r'<button type="button" data-action="(.*?)" value="(.*?)"')
NOT_PRESSED = ("fetch_set", "choose_file")
"""One needs the network, and the other a browser."""


class Walker:
    """It does with replies what `player/web/visit.js` does."""

    def __init__(self, link, visit=None):
        self.visit, self.history = visit or Visit(), []
        self.open(link)

    def open(self, link):
        self.place = {}
        return self._take(self.visit.answer(link))

    def do(self, *events):
        page, frame = self.address, self.place.get("frame", 0)
        where = {"page": page, "frame": frame, "step": self.place.get("step", 0)}
        return self._take(self.visit.answer(self.link, [replace(e, **where) for e in events]))

    def _take(self, reply):
        self.reply = reply
        self.history += filter(None, reply.trail)
        self.place = self.place if reply.place is None else dict(reply.place)
        if frames := reply.scene and reply.scene.frames:
            self.place["frame"] = min(self.place.get("frame") or frames.start, frames.count)
        return self

    def set(self, **fields):
        return self.do(Event(name="set", fields=fields))

    def press(self, name, value="", **more):
        return self.do(Event(name=name, value=value, **more))

    def upload(self, file):
        self.visit.files.add(file)
        return self.press("upload", file.reference)

    def back(self):
        return self.open(self.history.pop())

    def click(self, label):
        remedies = (remedy for notice in self.reply.notices for remedy in notice.remedies)
        transforms = self.reply.stream.transforms if self.reply.stream else ()
        buttons = (*self.reply.controls, *self.reply.tabs, *transforms, *remedies)
        return self.do(next(button.event for button in buttons if button.label == label))

    @property
    def link(self):
        return self.reply.page + "".join(f"&{k}={v}" for k, v in self.place.items() if v)

    @property
    def location(self):
        return locate(self.link)[0]

    @property
    def view(self):
        return self.location.view

    @property
    def address(self):
        return self.location.page.address

    @property
    def transforms(self):
        return [button.label for button in self.reply.stream.transforms]

    @property
    def every_control(self):
        return (*self.reply.controls, *(self.reply.scene.knobs if self.reply.scene else ()))

    @property
    def controls(self):
        return {control.key: control for control in self.every_control}

    @property
    def alerts(self):
        return [notice.text for notice in self.reply.notices if notice.alert]

    def options(self, key):
        return [name for _, name, *_ in self.controls[key].options]

    def choose(self, key, name):
        return self.set(**{key: next(v for v, n, *_ in self.controls[key].options if n == name)})

    def possible(self, random):
        """One kind of thing to do, picked at random, and the events of that kind."""
        scene = self.reply.scene
        shown = list(panels(scene.stage, *scene.more)) if scene else []
        texts = [scene.buttons if scene else "", *(getattr(panel, "html", "") for panel in shown)]
        buttons = BUTTON.findall("".join(texts))
        clicks = [part.action for p in shown for part in (p, *getattr(p, "marks", ()))
                  if getattr(part, "action", "")]  # fmt: skip
        remedies = [remedy.event for notice in self.reply.notices for remedy in notice.remedies]
        settings = [e for control in self.every_control for e in _events_of(control, random)]
        kinds = [
            settings,
            settings,
            [tab.event for tab in self.reply.tabs],
            [Event(name=n, value=unescape(v)) for n, v in buttons if n not in NOT_PRESSED],
            [Event(name=name, x=random.random(), y=random.random()) for name in clicks],
            [
                event
                for event in remedies
                if "download" not in event.fields and event.name not in NOT_PRESSED
            ],
        ]
        if random.random() < 0.3 or not any(kinds):
            kinds.append([Event(name="page", value=address) for address in page_files()])
        if scene and scene.guide:
            kinds += [[Event(name="lesson", value=way) for way in ("onward", "back", "leave")]]
        return random.choice([kind for kind in kinds if kind])


def _events_of(control, random):
    values = [value for value, *_ in control.options]
    if control.kind == "button":
        return [control.event]
    if control.kind == "factors":
        return [Event(name="factor", index=int(random.choice(values)), value="50")]
    typed = {"flag": ["0", "1"], "whole": ["1", "2", "3", "many"], "text": ["1,2", "?"]}
    values = typed.get(control.kind, values)
    return [Event(name="set", fields={control.key: random.choice(values)})] if values else []
