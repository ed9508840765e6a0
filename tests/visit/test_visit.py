"""What a visitor has done is neither lost nor misread. None of this needs a browser."""

import json

import pytest

from olviz.kit.context import Upload
from olviz.kit.view import Event
from olviz.visit.respond import respond
from olviz.visit.visit import Visit
from tests.visit.walker import OTHER, RATINGS, TINY, Walker


def test_lists_follow_a_second_upload_and_a_factor_goes_to_the_feature_named():
    walker = Walker("/data").upload(TINY).upload(OTHER)
    assert walker.options("rescale") == ["age", "cement", "water"]
    assert walker.press("factor", "50", index=1).view.stream.rescale == ((1, 50),)
    assert walker.choose("stream", "tiny.csv").options("rescale") == ["first", "second"]
    assert walker.alerts == []


def test_a_factor_stays_with_its_feature_under_a_new_target():
    walker = Walker("/data").upload(OTHER).press("factor", "50", index=2).set(target="age")
    assert walker.options("rescale")[0] == "cement"
    assert walker.view.stream.rescale == ((1, 50),)


@pytest.mark.parametrize(("typed", "factor"), [("0,5", 0.5), ("1,000,000", 1e6), ("1,000", 1000)])
def test_a_factor_with_a_comma_is_read_or_asked_about(typed, factor):
    walker = Walker("/data").press("factor", typed, index=1)
    if typed == "1,000":
        assert walker.alerts == ["Does “1,000” mean 1000 or 1?"]
        walker.click("1000")
    assert walker.view.stream.rescale == ((1, factor),)


def test_a_refusal_names_the_label_and_says_one_thing():
    (alert,) = Walker("/nnpa").set(C="big").alerts
    assert alert.startswith("“aggressiveness C” must be")
    assert ("Nothing was changed" in alert, "Using" in alert) == (True, False)


def test_back_from_another_page_and_from_a_setting_restores_the_frame():
    walker = Walker("/nnpa?frame=9")
    start = walker.link
    assert walker.press("blackboard").address == "projection"
    assert walker.back().link == start
    assert walker.set(C="1").back().link == start


def test_leaving_a_lesson_carries_none_of_its_switches():
    walker = Walker("/").press("lesson", "2-cases").back()
    assert ("lesson" in walker.link, "guess" in walker.link) == (False, False)


def test_files_a_game_and_a_matrix_stay_on_offer():
    walker = Walker("/data").upload(TINY).click("This page's example")
    assert "tiny.csv" in walker.press("page", "scinol").options("stream")

    game = walker.press("page", "adversary").press("new").press("y", "above").view
    assert walker.press("page", "data").press("page", "adversary").view == game
    assert walker.click("This page's example").click("Back to your game").view == game
    assert walker.press("new").press("undo").view.moves == game.moves

    matrix = walker.press("page", "completion").set(passes="2").upload(RATINGS).view
    assert walker.press("page", "nnpa").press("page", "completion").view == matrix


def test_a_repeated_upload_keeps_how_the_file_was_read():
    walker = Walker("/data").upload(OTHER).set(target="age").upload(TINY).upload(OTHER)
    assert walker.view.stream.reading.target == "age"


def test_a_file_that_had_to_go_is_named(monkeypatch):
    walker = Walker("/data").upload(TINY).click("This page's example")
    for n in range(20):
        walker.visit.files.add(Upload(f"{n}.csv", str(n).encode()))
    assert "“tiny.csv” had to go" in walker.set(seed="1").reply.notices[0].text


@pytest.mark.parametrize("change", [{"epsilon": "0.5"}, {"w": "2,2"}])
def test_the_blackboard_keeps_its_target(change):
    walker = Walker("/projection?frame=30")
    y = walker.reply.scene.data["y"][29]
    walker.set(**change)
    assert walker.reply.scene.data["y"][walker.place["frame"] - 1] == y != 1


def test_quick_events_are_all_answered_in_order():
    keys = [Event(name="y", value=side) for side in ("above", "below") * 5]
    walker = Walker("/adversary?moves=").do(Event(name="x", value="2"), *keys)
    assert [(x, y > 0) for x, y in walker.view.moves] == [(2, True), (2, False)] * 5
    assert walker.press("round", fields={"x": "3", "y": "7"}).view.moves[-1] == (3, 7)


@pytest.mark.parametrize("message", [{"link": 3}, {"events": [{"nonsense": 1}]}, {"link": "/no"}])
def test_a_message_that_makes_no_sense_gets_an_error(message):
    assert "fault of its own" not in json.loads(respond(Visit(), message))["error"]
