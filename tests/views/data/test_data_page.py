import numpy as np
import pytest

import olviz
from olviz.kit.context import Context, Upload
from olviz.kit.location import open_link
from olviz.kit.view import Event
from olviz.player.markup import number
from tests.views.scenes import Frame, panels, show
from tests.visit.walker import OTHER, Walker


def test_the_bars_are_the_features_root_mean_squares_and_the_title_their_ratio():
    scene = show("/data?rescale=2:1000&panels=scales").scene
    X = olviz.load_dataset("diabetes").X
    before, after = (np.sqrt((Z**2).mean(axis=0)) for Z in (X, X * [1, 1000, *[1] * 8]))
    bars, dots = scene.stage.panels[0].panels[0].figure["data"]
    assert (bars["x"], dots["x"]) == (pytest.approx(after), pytest.approx(before))
    assert f"feature is {number(after.max() / after.min())} times the smallest" in Frame(scene).text


def test_an_upload_shows_how_it_was_read_and_can_be_read_in_another_way():
    walker = Walker("/data").upload(OTHER)
    frame = Frame(walker.reply.scene)
    assert frame.headline == "other.csv: 4 rounds of 3 features. The target, y, is a number."
    assert "How it was read" in frame.text
    walker.press("kind", "0:left out").press("target", "water")
    assert "of 2 features. The target, water," in Frame(walker.reply.scene).headline
    assert walker.press("kind", "first").alerts[0].startswith("Choose a column by its button.")


def test_a_failed_upload_names_its_file():
    walker = Walker("/data").upload(OTHER).upload(Upload("bad.csv", b"x,y\n1,2\noops,3\n4,5\n"))
    assert walker.alerts[0].startswith("“bad.csv”: Row 3 of column 'x' has 'oops'")


def test_more_rows():
    scene = Walker("/data?tab=rows").press("more_rows").reply.scene
    (table,) = (panel for panel in panels(scene.stage) if panel.name == "rows")
    assert table.html.count("<tr>") == 101


@pytest.mark.parametrize("address", ["compare", "nnpa", "scinol"])
def test_the_next_page_gets_the_file(address):
    view = Walker("/data").upload(OTHER).view
    there = open_link(view.act(Event(name="open", value=address), Context()))
    assert (there.page.address, there.view.stream) == (address, view.stream)


def test_a_class_is_shown_with_its_label():
    text = Frame(show("/data?tab=rows&stream=breast_cancer").scene).text
    assert "The target, diagnosis, has 2 classes." in text
    assert "1 −1 (malignant) 17.99" in text
