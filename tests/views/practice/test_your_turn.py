"""“Your turn” leads from a run to its next round, and back."""

import numpy as np
import pytest

from olviz.kit.context import Upload
from olviz.kit.location import open_link
from olviz.kit.stage import runs_to_practise
from olviz.kit.view import Event
from tests.views.practice.student import Student
from tests.views.scenes import Frame, check_scene, show
from tests.visit.walker import TINY


def turn(link):
    return Student(link).press("your_turn")


def run_of(link):
    location = open_link(link)
    return runs_to_practise(location, location.show())[0]


@pytest.mark.parametrize(
    ("link", "key", "variable"),
    [("/descent?frame=7", "ogd", "w_after"), ("/nnpa?frame=7", "lemma1", "w_after"),
     ("/scinol?rounds=50&frame=7", "scinol2", "w")],
)  # fmt: skip
def test_it_asks_for_the_next_round_of_the_run_and_leads_back(link, key, variable):
    start = Student(link)
    assert "Your turn" in start.reply.scene.buttons
    student = turn(link)
    problem, expected = student.attempt.problem, run_of(link).inspect([8])[variable][0]
    assert (problem.key, "Round 8 of the stream" in student.text) == (key, True)
    found = np.ravel(problem.step("w").answer.value)
    assert found == pytest.approx(np.ravel(expected)[: len(found)], rel=0.02, abs=0.004)
    assert "Round 9 of" in student.solve().press("round", "9").text
    assert (student.view.done, "ol-skill" in repr(student.reply.scene)) == (0, False)
    assert student.press("link", student.view.source).link == start.link


def test_an_uploaded_stream_to_its_last_round():
    student = Student("/nnpa").upload(TINY)
    student.place["frame"] = 1
    problem = student.press("your_turn").attempt.problem
    assert (problem.x, problem.y) == ((1, 1), 1)
    assert "Next round" not in student.set(round="4").solve().text
    assert "Upload that same file" in Student(student.link).alerts[0]


def test_a_feature_s_name_stays_text():
    student = Student("/scinol").upload(Upload("a.csv", b"<img>,b,y\n1,2,3\n2,1,5\n4,4,1.5\n"))
    assert "feature “<img>”" in student.press("your_turn").text


def test_one_update_and_then_its_search():
    student = turn("/projection?w=8,2,6,3&x=1,2,1,1&y=5&epsilon=1&variant=plain")
    assert student.attempt.problem.step("w").answer.value == (4, 0, 2, 0)
    assert "A pivot search" in student.solve().text
    assert student.press("exercise", "pivots").attempt.problem.step("theta").answer.value == 4


def test_the_target_is_the_one_on_show_and_the_search_s_tab_asks_for_the_search():
    start = Student("/projection?tab=search&variant=plain&frame=9")
    y = Frame(start.reply.scene, 9)["y"]
    problem = start.press("your_turn").attempt.problem
    assert (problem.key, problem.z, y != 1) == ("pivots", pytest.approx(y + 0.25), True)


def test_the_other_scinol_is_offered():
    student = turn("/scinol?rounds=50&frame=7&panels=weights").solve()
    assert ("A round of ScInOL₁" in student.text, student.reply.scene.knobs) == (True, [])
    assert student.press("exercise", "scinol1").attempt.problem.t == 8
    assert turn("/scinol?rounds=50&version=1").attempt.problem.key == "scinol1"
    assert "feature “x2”" in turn("/scinol?rounds=50&tab=bet&feature=2").text


def test_a_wide_stream_is_said_to_be_made_smaller():
    assert "made smaller: only the 8 features" in turn("/nnpa?rounds=20&features=9").text


def test_where_there_is_no_problem_the_student_stays_and_reads_why():
    student = turn("/nnpa?variant=II")
    assert student.address == "nnpa"
    assert student.alerts[0].startswith("This exercise needs variant I or plain")
    assert Student("/practice?source=/practice").alerts == [
        "No problem can be made from the page /practice."
    ]


def test_a_second_click_opens_it_once():
    student = Student("/nnpa").do(*[Event(name="your_turn")] * 2)
    assert (student.view.source.startswith("/nnpa?"), student.alerts) == (True, [])


@pytest.mark.parametrize(
    "link", ["/descent?topic=mistakes", "/nnpa?knobs=none", "/nnpa?embed=1", "/regret?rounds=20"]
)
def test_it_is_not_offered_without_such_a_run_or_in_a_figure(link):
    assert "Your turn" not in show(link).scene.buttons


@pytest.mark.sweep
@pytest.mark.parametrize("address", ["descent", "nnpa", "scinol"])
@pytest.mark.parametrize(
    "stream", ["features=1", "features=30", "sparsity=1", "sparsity=0.7", "scatter=12", "rounds=1"]
)
@pytest.mark.parametrize("frame", [1, 29])
def test_any_stream_gives_a_sound_figure_at_every_step(address, stream, frame):
    student = turn(f"/{address}?stream=nonnegative&rounds=30&frame={frame}&{stream}")
    while step := student.attempt.step:
        check_scene(student.reply.scene)
        student.press("show", step.name)
    check_scene(student.reply.scene)
