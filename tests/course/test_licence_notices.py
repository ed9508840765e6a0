"""Every copy of the font and of Plotly goes out with its licence."""

from itertools import islice

import pytest

from olviz.course.folders import read_course
from olviz.course.homework.sheet import sheet_and_key
from olviz.course.offline import recorded_course
from olviz.player.export import Saved, one_file
from tests.views.scenes import show

FONT = (
    *("Copyright (c) 2003 by Bitstream", "any person obtaining a copy\nof the fonts"),
    *("The STIX Fonts Project Authors", "SIL OPEN FONT LICENSE"),
)
PLOTLY = ("Plotly, Inc.", "any person obtaining a copy\nof this software", 'PROVIDED "AS IS"')
EXPORTS = {
    "scene": lambda: [one_file(Saved(show("/data").scene, "a")).encode()],
    "site": lambda: dict(recorded_course(islice(read_course().lessons.values(), 1, 2))).values(),
    "homework": lambda: sheet_and_key(1, "http://localhost").values(),
}


@pytest.mark.parametrize(("kind", "copies_of_plotly"), [("scene", 1), ("site", 1), ("homework", 0)])
def test_a_file_with_the_font_or_plotly_has_its_notice(kind, copies_of_plotly):
    files = [content.decode() for content in EXPORTS[kind]()]
    with_font = [text for text in files if "data:font/woff2" in text]
    with_plotly = [text for text in files if "* plotly.js v" in text]
    assert (bool(with_font), len(with_plotly)) == (True, copies_of_plotly)
    assert all(words in text for text in with_font for words in FONT)
    assert all(words in text for text in with_plotly for words in PLOTLY)
