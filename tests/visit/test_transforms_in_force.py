"""No transform follows a file unseen, and a factor belongs to its column."""

import pytest

from olviz.kit.context import Context, Upload
from olviz.visit.visit import Visit
from tests.views.tabs import every_stream_tab
from tests.visit.walker import OTHER, TINY, Walker

TRANSFORMED = "scatter=3&shuffle=1&passes=3&intercept=1&nonnegative=1&rescale=1:100"
AGE = [3, 1, 2, 5]


def columns(walker):
    stream = walker.view.stream.load(Context(walker.visit.files.all))
    return dict(zip(stream.feature_names, stream.X.T.tolist(), strict=True))


def test_a_new_file_starts_as_it_is():
    walker = Walker(f"/data?{TRANSFORMED}").upload(OTHER)
    assert columns(walker) == {"age": AGE, "cement": [5, 7, 6, 9], "water": [1, 2, 4, 3]}
    assert (walker.reply.stream.name, walker.transforms) == ("other.csv · 4 rounds", [])


def test_so_does_a_file_that_is_uploaded_or_chosen_again_and_any_other_source():
    walker = Walker("/data").upload(TINY).upload(OTHER).set(scatter="3", shuffle="1")
    assert columns(walker.upload(OTHER))["age"] == AGE
    assert walker.set(passes="2").choose("stream", "tiny.csv").transforms == []
    assert Walker(f"/data?{TRANSFORMED}").set(stream="wine").transforms == []


@every_stream_tab
def test_every_transform_is_named_on_every_tab_and_one_click_removes_it(location):
    walker = Walker(f"{location.entry}&stream=nonnegative&rounds=10&{TRANSFORMED}")
    names = ["shifted up to 0", "intercept", "3 passes", "shuffled", "all rescaled at random"]
    assert walker.transforms == [*names, "x1 × 100"]
    assert walker.click("x1 × 100").transforms == names


def test_each_button_removes_only_its_own_transform():
    walker = Walker(f"/data?{TRANSFORMED},2:0.5&recast=binary")
    while names := walker.transforms:
        assert walker.click(names[-1]).transforms == names[:-1]
    assert walker.view == Walker("/data").view


@pytest.mark.parametrize("factors", [{"scatter": "3"}, {"rescale": "2:50"}])
def test_a_factor_stays_with_its_column_under_a_new_target(factors):
    walker = Walker("/data").upload(OTHER).set(**factors)
    before, after = columns(walker), columns(walker.set(target="age"))
    assert before["cement"] != [5, 7, 6, 9]
    assert after == {"cement": before["cement"], "water": before["water"], "y": [9.5, 1, 2, 4]}


def test_a_followed_feature_stays_followed_under_a_new_target():
    walker = Walker("/scinol").upload(OTHER).set(feature="3").set(target="age")
    assert walker.view.feature == 2


def test_a_link_names_only_the_file_on_show():
    walker = Walker("/data").upload(OTHER).set(target="age").set(stream="wine")
    assert ("other.csv" in walker.link, "age" in walker.link) == (False, False)
    assert walker.choose("stream", "other.csv").view.stream.reading.target == "age"


def test_other_pages_follow_the_game_that_is_being_played():
    walker = Walker("/adversary").press("y", "above").press("page", "regret").set(stream="game")
    assert walker.reply.stream.name.endswith("9 rounds")
    walker.press("page", "adversary").press("new").press("y", "above").press("y", "below")
    assert walker.press("page", "regret").reply.stream.name.endswith(" 2 rounds")
    walker.press("page", "adversary").press("new").press("page", "regret")
    assert walker.view.stream.stream != "game"


def test_a_file_dropped_on_a_page_without_data_opens_on_the_data_page():
    walker = Walker("/betting").upload(TINY)
    assert (walker.address, walker.reply.stream.name) == ("data", "tiny.csv · 4 rounds")


def test_a_lent_file_opens_by_its_name_alone():
    walker = Walker("/data?stream=upload&file=a.csv", Visit(Upload("a.csv", TINY.data)))
    assert (walker.alerts, walker.reply.stream.name) == ([], "a.csv · 4 rounds")
    assert walker.options("stream").count("a.csv") == 1


def test_a_link_s_factors_may_be_written_as_people_type_numbers():
    walker = Walker("/data?rescale=1:1,000,000,2:0,5, 3:−2")
    assert walker.view.stream.rescale == ((1, 1e6), (2, 0.5), (3, -2))
