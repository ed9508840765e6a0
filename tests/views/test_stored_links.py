"""Links as people stored them. Each must open whole in every later release.

Add lines to stored-links.txt and stored-panels.txt, but never change one.
"""

from pathlib import Path

import pytest

from olviz.kit.link import split_link, texts
from olviz.kit.location import open_link

LINKS = Path(__file__).with_name("stored-links.txt").read_text(encoding="utf-8").split()
PANELS = Path(__file__).with_name("stored-panels.txt").read_text(encoding="utf-8").split()


@pytest.mark.parametrize("link", LINKS, ids=lambda link: link.partition("?")[0])
def test_every_parameter_keeps_its_name_and_its_value(link):
    opened = open_link(link)
    place = {key: str(value) for key, value in opened.place.items()}
    params = split_link(link)[1]
    if params.get("experiment") == "holdout":  # it has moved, with all its other parameters
        assert (opened.page.address, opened.tab.name) == ("compare", "paper")
        del params["experiment"]
    assert params.items() <= {**texts(opened.view), **opened.params, **place}.items()


@pytest.mark.parametrize("link", PANELS, ids=lambda link: link.partition("panels")[0])
def test_every_panel_keeps_its_name(link):
    shown = open_link(link).show()
    assert (list(shown.notices), shown.scene.picked) == (
        [],
        split_link(link)[1]["panels"].split(","),
    )


@pytest.mark.parametrize("query", ["ogd.eta=0.5", "knobs=ogd.eta", "focus=ogd"])
def test_a_link_that_speaks_of_a_learner_shows_it(query):
    opened = open_link(f"/regret?rounds=30&{query}")
    assert [learner.key for learner in opened.view.learners] == ["nnpa", "ogd"]
    assert list(opened.show().notices) == []
