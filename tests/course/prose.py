"""Holding the numbers in prose against the runs that it describes."""

import re

import numpy as np

from olviz.kit.location import open_link
from olviz.player.markup import number
from tests.views.scenes import Frame

_NUMBER = re.compile(r"(?<![\w.])\d+(?:,\d{3})*(?:\.\d+)?(?![\w])")
_NAMED = r"(?s)<math.*?</math>|<[^>]+>|&\w+;|(Lemma|Theorem|Algorithm|ICML|AISTATS|arXiv:)\s?[\w.]+"


def numbers(markup):
    return {float(n.replace(",", "")) for n in _NUMBER.findall(re.sub(_NAMED, " ", markup))}


def unexplained(markup, known):
    """Numbers that are neither small and whole nor, to three digits, among those known."""
    rounded = {number(abs(float(value))) for value in known}
    return [n for n in numbers(markup) if not (n in range(9) or n in known or number(n) in rounded)]


class Page(Frame):
    """What a link shows, with all of its columns."""

    def __init__(self, link):
        self.opened = opened = open_link(link) if isinstance(link, str) else link
        self.shown = opened.show()
        place = (int(opened.place.get(key, 0)) for key in ("frame", "step"))
        super().__init__(self.shown.scene, *place)

    @property
    def numbers(self):
        return {*numbers(self.text), *numbers(self.opened.link.replace(",", " ")), self.at}

    def last(self, column):
        return np.asarray(self.scene.data[column])[-1]
