"""Working through a problem: marking, help, and answers on the figure."""

import re
from html import unescape

import pytest

from olviz.course.exercises.catalogue import EXERCISES
from olviz.course.exercises.descent import OGDStep
from olviz.course.exercises.slope import Target
from olviz.kit.location import open_link
from olviz.kit.view import Event
from olviz.player.encoding import encode
from olviz.views.practice.attempt import PLAYED, Attempt
from olviz.views.practice.figures import figure
from tests.views.practice.student import Student
from tests.views.scenes import check_scene, show

OGD = "/practice?exercise=ogd&seed=2"
"""w = (1, −1), x = (−3, 2) and g = η = 1, so v = (4, −3). R = 2, so w′ = (1.6, −1.2)."""
TOO_HIGH = "/practice?exercise=lemma1&seed=3"
"""w = (5, 1) and x = (3, 1) predict 16, and the tube ends at 8. θ = 0.8, so w′ = (2.6, 0.2)."""
SEARCH = "/practice?exercise=pivots&seed=2"
"""The ratios are 5, 6, 4, 2 and 8, and the first pivot is feature 3."""


def test_the_list_has_every_skill_in_the_order_of_the_course():
    links = re.findall('data-link="(/practice.*?)"', show("/practice?tab=skills").scene.stage.html)
    assert [open_link(unescape(link)).view.exercise for link in links] == list(EXERCISES)


@pytest.mark.parametrize("key", EXERCISES)
@pytest.mark.parametrize(
    "seed", [1, *(pytest.param(n, marks=pytest.mark.sweep) for n in range(2, 8))]
)
def test_every_problem_can_be_solved_and_names_each_slip(key, seed):
    student = Student(f"/practice?exercise={key}&seed={seed}")
    while step := student.attempt.step:
        check_scene(student.reply.scene)
        assert not step.answer.options or all(one in student.text for one in step.answer.options)
        assert step.answer.options or f"Give {step.answer.form}." in student.text
        for slip in step.answer.slips[:1]:
            wrong = Student(student.link).type(step.answer.spell(slip.value))
            assert f"✗ {slip.sentence}" in wrong.text
            assert (wrong.view.done, wrong.view.helped) == (student.view.done, True)
        assert student.type(step.answer.text).reply.notices == []
    assert student.text.startswith(f"{EXERCISES[key].title}: solved\n")
    assert 'data-helped="0"' in encode(student.reply.scene).replace('\\"', '"')


def test_a_slip_then_the_hint_then_the_worked_step_and_on_from_the_right_value():
    student = Student(OGD).solve(until="v").type("-2, 1")
    assert "✗ That step adds ηgx, which must be subtracted." in student.text
    assert "against the gradient" not in student.text
    assert "against the gradient" in student.type("9, 9").text
    assert "That is not right." in student.text
    student.press("show", "v")
    assert "= (4, −3)" in student.text.replace("  ", " ").replace("(4,−3)", "(4, −3)")
    played = [mark for mark in student.figure.marks if mark.term == PLAYED]
    assert [(m.x, m.y, m.x2, m.y2) for m in played if hasattr(m, "x2")] == [(1, -1, 4, -3)]
    assert not any(mark.term for mark in student.press("ask_hint", "length").figure.marks)
    assert (
        student.type("5")
        .type("1,6; -1,2")
        .text.startswith("A step of gradient descent: solved, with a hint or a second try")
    )
    assert student.view.shown == (3,)


def test_text_that_cannot_be_read_is_no_mistake_and_stays_text():
    student = Student(OGD).type("  ")
    assert student.history == []
    student.type('"><img src=x>«a»')
    assert (student.view.helped, student.view.done) == (False, 0)
    assert "does not count as a try. Give a number, to 3 significant digits." in student.text


def test_a_second_click_does_not_act_on_the_next_step():
    student = Student(OGD)
    assert student.do(*[student.typing("-5")] * 2).view == Student(OGD).type("-5").view
    assert student.do(*[Event(name="show", value="g")] * 2).view.done == 2
    student = Student(TOO_HIGH).solve(until="case").do(*[Event(name="too high")] * 2)
    assert (student.view.done, student.view.helped, student.alerts) == (3, False, [])


def test_a_link_reopens_the_work_and_the_next_problem_starts_afresh():
    student = Student(OGD).solve(until="v").press("ask_hint", "v").type("1, 1")
    assert encode(Student(student.link).reply.scene) == encode(student.reply.scene)
    assert student.solve().press("seed", "3").link == "/practice?exercise=ogd&seed=3&tab=problem"


def test_no_figure_shows_an_answer_before_its_step():
    student = Student(TOO_HIGH)
    for step, words in {"prediction": "ŷ = 16", "loss": "ℓ = 8", "w": '["w′"]'}.items():
        assert words not in encode(student.solve(until=step).figure)
        assert words in encode(student.type(student.attempt.step.answer.text).figure)


def test_the_case_is_a_region_to_click():
    student = Student(TOO_HIGH).solve(until="case")
    regions = {m.action: (m.x, m.x2) for m in student.figure.marks if m.action}
    assert regions == {"too low": (-8, 4), "passive": (4, 8), "too high": (8, 20)}
    assert (student.press("too low").view.done, student.view.helped) == (2, True)
    assert student.press("choose", "case:too high").view.done == 3


def test_a_placed_point_need_only_be_near_but_a_typed_one_needs_its_digits():
    def placed(x, y):
        student = Student(OGD).solve(until="v").press("place", x=x, y=y)
        assert student.view.done == 2  # until it is checked
        return student.type(student.view.entry)

    assert (placed(4.12, -2.93).view.done, placed(4.5, -3).view.done) == (3, 2)
    assert "That step adds ηgx" in placed(-2.1, 1.1).text
    assert Student(OGD).solve(until="v").type("(4.1, -2.9)").view.done == 2


def test_a_move_too_short_to_see_must_be_typed():
    for eta, action in ((0.001, ""), (1.0, "place")):
        problem = OGDStep((1.0, 1.0), (1.0, 2.0), Target(0.0), eta, 3.0)
        assert figure(Attempt(problem, done=2)).action == action


def test_clicks_on_the_bars_sort_the_features():
    student = Student(SEARCH).press("feature", index=4).press("none", "G1")
    assert (student.view.entry, student.view.helped, student.view.done) == ("none", False, 0)
    for index in (4, 3, 0, 1, 3, 2):
        student.press("feature", index=index)
    assert student.view.entry == "1, 2, 3, 5"
    student.type(student.view.entry).solve(until="G2")
    labels = [mark.text[0] for mark in student.figure.marks if hasattr(mark, "text")]
    assert labels[1:10:2] == ["U", "U", "out", "out", "U"]
    labels = [mark.text[0] for mark in student.solve().figure.marks if hasattr(mark, "text")]
    assert labels[1:10:2] == ["out", "kept", "out", "out", "kept"]  # w′ = (0, 0.4, 0, 0, 4.8)


@pytest.mark.parametrize("key", EXERCISES)
def test_the_method_opens_at_its_section(key):
    method = re.search('data-link="(.*?)"', show(f"/practice?exercise={key}").scene.buttons)[1]
    assert f"</details><h2>{EXERCISES[key].section}</h2>" in show(unescape(method)).scene.document
