"""Reading a scene with no browser. The player's own code fills its slots and conditions."""

import re
from functools import lru_cache
from html.parser import HTMLParser

import numpy as np
import plotly.graph_objects as go

from olviz.kit.location import open_link
from olviz.player.encoding import encode
from olviz.player.marks import Boxes
from olviz.player.scene import Chart, Picture, Sketch, Text
from tests.player import node
from tests.views.mathml import linear

SLOT = re.compile("«([^«»]+)»")
_REFERRING = ("x", "y", "x2", "y2", "values", "low", "high", "when", "first", "until", "value")
"""The fields of marks and scales that may name a column."""


def view_of(link):
    return open_link(link).view


def show(link, *uploads):
    return open_link(link).show(*uploads)


def panels(*roots):
    for panel in roots:
        yield panel
        yield from panels(*getattr(panel, "panels", ()))


class Frame:
    """One frame of a scene: `frame["theta"]`, `frame.headline`, `frame.text`."""

    def __init__(self, scene, at=None, step=0):
        self.scene, self.step = scene, step
        frames = scene.frames
        self.at = at or (frames.start if frames else 1)
        held = frames.held if frames and frames.held is not None else range(1, self.at + 1)
        self.row = list(held).index(self.at)
        self.steps = int(scene.steps.counts[self.row]) if scene.steps else 0
        assert step <= self.steps
        self.undefined = []

    def __getitem__(self, name):
        if name.endswith("]"):
            column, index = name[:-1].split("[")
            values = self[column]
            return values[int(index)] if np.ndim(values) else values
        if name in ("at", "step", "steps"):
            return getattr(self, name)
        inner = self.scene.steps.data if self.scene.steps else {}
        if name in inner and self.step:
            return inner[name][self.scene.steps.counts[: self.row].sum() + self.step - 1]
        return np.nan if name in inner and name not in self.scene.data else self._column(name)

    def _column(self, name):
        return self.scene.data[name][self.row]

    def holds(self, condition):
        """Whether a condition holds, for each entry of its columns."""
        if not condition:
            return np.True_
        reply = node.read(self.scene, self.row, self.step, conditions=[condition])
        return np.array(reply["entries"][0], dtype=bool)[()]

    def read(self, markup):
        """The words that this markup shows. Every name in it must be a column, shown or not."""
        parsed = _parsed(markup)
        reply = node.read(self.scene, self.row, self.step, parsed.slots, parsed.conditions)
        texts, holding = dict(zip(parsed.slots, reply["texts"], strict=True)), set(reply["holding"])
        shown = [(words, slot) for needs, words, slot in parsed.pieces if needs <= holding]
        self.undefined += [slot for _, slot in shown if slot in reply["undefined"]]
        return " ".join("".join(texts[slot] if slot else words for words, slot in shown).split())

    @property
    def headline(self):
        return self.read(self.scene.headline)

    @property
    def text(self):
        """The headline, and the title and words of every panel on show."""
        return "\n".join([self.headline, *map(self._words, (self.scene.stage, *self.scene.more))])

    def _words(self, panel):
        if not np.any(self.holds(panel.when)):
            return ""
        if isinstance(panel, Text | Picture):
            return self.read(f"{panel.title} {getattr(panel, 'html', '')}")
        return "\n".join(map(self._words, getattr(panel, "panels", ())))


class _Markup(HTMLParser):
    """Markup as `pieces`: the conditions that each needs, and then its words or its slot."""

    def __init__(self, markup):
        super().__init__()
        self.pieces, self.slots, self.conditions, self.needs = [], [], [], [frozenset()]
        markup = linear(re.sub("(?s)<pre.*?</pre>", "", markup))
        self.feed(SLOT.sub(r'<slot name="\1"></slot>', markup))
        self.close()

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        assert tag not in ("script", "img", "iframe"), "users' text must be escaped"
        self.conditions += [attrs[name] for name in ("data-when", "data-lit") if name in attrs]
        needs = self.needs[-1] | ({attrs["data-when"]} if "data-when" in attrs else set())
        if tag == "slot":
            self.slots.append(attrs["name"])
            self.pieces.append((needs, "", attrs["name"]))
        if tag in ("p", "div", "li", "td", "th", "br", "button"):
            self.pieces.append((frozenset(), " ", ""))
        if tag not in ("br", "input"):
            self.needs.append(needs)

    def handle_startendtag(self, tag, attrs):
        pass

    def handle_endtag(self, tag):
        self.needs.pop()

    def handle_data(self, data):
        self.pieces.append((self.needs[-1], data, ""))


_parsed = lru_cache(maxsize=256)(_Markup)


def check_scene(scene, *, explained=False):
    """Every name refers to a column, Plotly accepts every figure, and no slot shows a NaN.

    With `explained`, a notice accounts for missing numbers, such as those after a divergence.
    """
    count = scene.frames.count if scene.frames else 1
    held = (
        scene.frames.held if scene.frames and scene.frames.held is not None else range(1, count + 1)
    )
    for name, column in scene.data.items():
        assert len(column) == len(held), name
    for name, column in scene.steps.data.items() if scene.steps else ():
        assert len(column) == scene.steps.counts.sum(), name
    assert len(encode(scene).encode()) <= 3e6

    names = []
    for panel in panels(scene.stage, *scene.more):
        if isinstance(panel, Chart):
            go.Figure(panel.figure)
            names.append(panel.cursor)
        scales = (panel.x, panel.y) if isinstance(panel, Sketch) else ()
        for part in (*getattr(panel, "marks", ()), *scales):
            if isinstance(part, Boxes) and np.ndim(part.x) == np.ndim(part.x2) == 0:
                shows_zero = part.x == part.x2 == 0
                assert part.x != part.x2 or shows_zero, "a bar with no width shows nothing"
            values = [getattr(part, name, None) for name in _REFERRING]
            values += getattr(part, "moves_from", ())
            names += [value for value in values if isinstance(value, str)]
    node.read(scene, 0, 0, conditions=names)
    for at in {*held[:12], held[len(held) // 2], held[-1]}:
        steps = Frame(scene, at).steps
        for frame in (Frame(scene, at, step) for step in {0, min(1, steps), steps}):
            assert not re.search(r"\b(nan|inf|None)\b", frame.text), frame.text
            assert explained or frame.undefined == [], (at, frame.step)
