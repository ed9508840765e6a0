"""Exercises in lessons, and their texts as a browser sets them."""

import re

import pytest

from olviz import InputError
from olviz.course import folders
from olviz.course.exercises.catalogue import EXERCISES
from olviz.course.exercises.markup import markup
from olviz.course.lesson_file import read_lesson
from olviz.course.markdown import Markdown
from olviz.course.text_file import TextFile
from tests.views.practice.student import Student
from tests.views.test_typesetting import signs

LESSON = """format = 2
title = "Mine"
remember = "This."
exercises = {}
[[step]]
link = "/nnpa?frame=3"
look = "Look."
"""


def test_a_lesson_ends_with_its_exercises_and_then_what_to_remember(tmp_path, monkeypatch):
    (tmp_path / "mine.toml").write_text(LESSON.format('["lemma1", "kt"]'))
    monkeypatch.setattr(folders, "FOLDERS", [tmp_path])
    student = Student("/?lesson=mine").press("lesson", "onward").solve().press("seed", "2")
    assert (student.view.exercise, student.reply.scene.guide.step) == ("lemma1", 2)
    assert student.press("lesson", "onward").view.exercise == "kt"
    assert (student.press("lesson", "onward").address, student.location.stop) == ("nnpa", "end")


@pytest.mark.parametrize("given", ['["lemma2"]', '"kt"', "[[1]]"])
def test_an_unknown_exercise_gets_the_list(tmp_path, given):
    (tmp_path / "mine.toml").write_text(LESSON.format(given))
    with pytest.raises(InputError, match=r"Write its exercises as a list.*They are ogd, regret, "):
        read_lesson(TextFile(tmp_path / "mine.toml"))


@pytest.mark.parametrize("key", EXERCISES)
def test_texts_have_the_signs_that_markdown_and_math_core_give(key, tmp_path):
    reference = Markdown(TextFile(tmp_path))
    for problem in map(EXERCISES[key].from_seed, range(3)):
        of_steps = (text for s in problem.steps for text in (s.prompt, s.hint, s.worked))
        for text in (problem.question, *problem.rules, *of_steps):
            assert signs(markup(text)) == signs(reference.html(text)), text
            assert len(re.findall("<strong>", markup(text))) == text.count("**") // 2
