"""Every tab of every page through every generic check."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from olviz import InputError, Stream
from olviz.kit.context import Context, Unsuitable, Upload
from olviz.kit.fetched import NotFetched
from olviz.kit.fields import Lineup
from olviz.kit.link import PLAYER_KEYS, flatten, read_params
from olviz.kit.location import open_link
from olviz.kit.source import SOURCES
from olviz.kit.view import Event, StreamView
from olviz.parameters import Choice, Flag, Integer, Number
from olviz.streams.writing import stream_csv
from tests.views.refusals import expected_refusal
from tests.views.scenes import check_scene, panels
from tests.views.tabs import every_stream_tab, every_tab, name_of

FEWER = {
    "completion": {"matrix": "ratings", "rank": "3", "passes": "2"},
    "experiments": {"runs": "1"},
}


def small(location, changes):
    """The tab with these changes and every panel, on little data unless they say otherwise."""
    few = {"rounds": "30"} if isinstance(location.view, StreamView) else {}
    few |= FEWER.get(location.page.address, {})
    return replace(location, view=location.view.changed(few | changes), panels="all")


def shown_soundly(location, *uploads):
    """A sound scene, after the first remedy if the stream does not suit the picture."""
    location.view.choices(Context(uploads))
    try:
        shown = location.show(*uploads)
    except Unsuitable as error:
        if not error.choices or isinstance(error, NotFetched):
            raise
        shown = replace(location, view=location.view.changed(error.choices[0][1])).show(*uploads)
    check_scene(shown.scene, explained=bool(shown.notices))
    return shown


def surprise(location, changes):
    """Nothing if the changes give a sound scene, or the very refusal that refusals.py lists."""
    case = ",".join(map("=".join, changes.items()))
    expected = expected_refusal(name_of(location), case)
    try:
        shown_soundly(small(location, changes))
    except InputError as error:
        return None if expected and re.search(expected, str(error)) else f"{case}: {error}"
    return expected and f"{case}: shown, where “{expected}” was expected"


@every_tab
def test_the_default_shows_without_a_notice(location):
    for asked in (location, replace(location, panels="all")):
        shown = asked.show()
        check_scene(shown.scene)
        assert list(shown.notices) == []


@every_tab
def test_a_link_holds_the_whole_view(location):
    own = ("panels", "knobs", "lesson", "stop", location.page.tab_key)
    keys = Counter([*(setting.key for setting in flatten(location.view)), *PLAYER_KEYS, *own])
    assert max(keys.values()) == 1, keys.most_common(1)
    assert open_link(location.link) == location


@every_tab
def test_a_bad_value_falls_back_with_a_notice(location):
    for setting in flatten(location.view):
        if isinstance(setting.spec, Number | Integer | Choice | Flag | Lineup):
            for bad in ("nan", "<b>", "-1e999"):
                view, (problem,) = read_params(location.view, {setting.key: bad})
                assert view == location.view
                assert setting.key in problem.in_a_link


def extremes(spec):
    if isinstance(spec, Number | Integer):
        return [spec.spell(spec.low), spec.spell(spec.high)]
    return ["0", "1"] if isinstance(spec, Flag) else list(getattr(spec, "options", ()))


@pytest.mark.sweep
@every_tab
def test_each_control_at_its_extremes(location):
    own = (s for s in flatten(location.view) if s.active and s.path[:1] != ("stream",))
    cases = [{s.key: text} for s in own for text in extremes(s.spec) if text != s.text]
    assert [found for changes in cases if (found := surprise(location, changes))] == []


STREAMS = [
    *({"stream": name} for name in SOURCES if name != "digits"),
    {"rounds": "1"},
    {"features": "1"},
    {"rounds": "1", "features": "1"},
    {"sparsity": "1", "noise": "0"},
    {"noise": "1e6"},
    {"scatter": "250"},
    {"rescale": "1:-1e-250"},
    {"rounds": "1000000000000"},
    {"features": "1000000000"},
    {"passes": "1000000"},
    {"intercept": "1", "shuffle": "1", "passes": "2"},
]


@pytest.mark.sweep
@every_stream_tab
def test_every_kind_of_stream(location):
    generated = replace(location, view=location.view.changed({"stream": "nonnegative"}))
    location = location if location.view.stream.stream not in ("diabetes", "wine") else generated
    assert [found for changes in STREAMS if (found := surprise(location, changes))] == []


@every_stream_tab
@pytest.mark.parametrize("task", ["regression", "binary", "multiclass"])
def test_users_text_stays_text(location, task):
    random = np.random.default_rng(0)
    nasty = ["<img src=x onerror=alert(1)>", "«nothing»<script>", "=1+1 **b**"]
    classes = {"regression": [], "binary": nasty[:2], "multiclass": nasty}[task]
    y = np.arange(30) % 3 if task != "binary" else np.arange(30) % 2 * 2 - 1
    stream = Stream(
        random.random((30, 2)), y, task, feature_names=nasty[:2], target_name=nasty[2],
        class_names=classes,
    )  # fmt: skip
    upload = Upload("<img>.csv", stream_csv(stream))
    changes = {"stream": "upload", "file": upload.reference}
    scene = shown_soundly(small(location, changes), upload).scene
    for chart in (p for p in panels(scene.stage, *scene.more) if hasattr(p, "figure")):
        assert "<img" not in repr(chart.figure["data"]) + repr(chart.figure["layout"])


@every_tab
def test_an_unknown_event_is_refused(location):
    with pytest.raises(InputError, match="no setting called 'nonsense'"):
        location.view.act(Event(name="nonsense", value="?"), Context())
