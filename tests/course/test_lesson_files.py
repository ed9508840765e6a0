"""A lecturer's own lessons, and the commands that export."""

import json
import os
import re
from pathlib import Path
from types import SimpleNamespace

import pytest

from olviz import InputError
from olviz.cli import main
from olviz.course import folders, lesson_file
from olviz.course.article_file import read_article
from olviz.course.link_faults import faults
from olviz.course.stops import find_stop, stops
from olviz.course.text_file import TextFile
from olviz.kit.context import Upload
from olviz.kit.location import open_link
from tests.conftest import ROOT
from tests.views.scenes import Frame

KEPT = Path(__file__).with_name("format-1.toml")
"""A lesson as a lecturer stored it. It must open whole in every later release: never edit it."""
TEXT = KEPT.read_text(encoding="utf-8")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "FOLDERS", [])
    monkeypatch.setattr(folders, "GIVEN_DATA", [])
    (tmp_path / "mine.toml").write_text(TEXT, encoding="utf-8")
    return tmp_path


def read_lesson(file):
    return lesson_file.read_lesson(TextFile(file))


def saved(file):
    return json.loads(re.search('id="saved">(.*)</script>', file.read_text("utf-8"))[1])[0]


def test_a_lesson_of_format_1_opens_whole():
    lesson = read_lesson(KEPT)
    first, second = lesson.steps
    assert lesson.title == "Größe & <b>units</b>"
    assert (first.look, first.ask, first.answer) == (
        "<p>One line.</p>\n<p>Another.</p>",
        "<p>Which?</p>",
        "<p>High.</p>",
    )
    assert (first.choices, first.right, second.choices) == (("Too low", "Too high"), 2, ())
    assert second.look == "<p>&lt;img src=x&gt; &laquo;regret»</p>"
    assert [stop.opened.place["guess"] for stop in stops(lesson)] == [1, 0, 0, 0]
    assert Frame(open_link(first.address).show().scene, 9)["theta"] == pytest.approx(
        0.182, abs=5e-4
    )
    assert open_link(second.answer_address).view.epsilon == 100


@pytest.mark.parametrize(
    "as_saved",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("title", "Title").replace("[[step]]", "\n\n[[Step]]"),
        lambda text: "# Week 3\n" + text.replace("http://localhost:8501", "https://a.test/olviz"),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_lesson(folder, as_saved):
    (folder / "mine.toml").write_bytes(as_saved(TEXT).encode())
    assert read_lesson(folder / "mine.toml").steps == read_lesson(KEPT).steps


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "", "mine.toml, line 1: It must begin with the line format = 2"),
        ("format = 1", "format = 3", "mine.toml, line 1: It has format = 3"),
        ('"Which?"', "“Which?”", r"mine.toml, line 11: It is not valid TOML"),
        ("right = 2", "right = 3", "mine.toml, line 4, step 1: It has 2 choices"),
        ("right = 2", "", "mine.toml, line 4, step 1: It has 2 choices"),
        ('ask = "How', 'aks = "How', "line 16, step 2: “aks” means nothing"),
        ('answer = "High."', "", "mine.toml, line 4, step 1: It needs some text for answer"),
        ("/scinol?epsilon=100", "/scinol?epsilon=-1", "line 16, step 2: .*epsilon as '-1'"),
        ("/scinol?epsilon=100", "/skinol", "line 16, step 2: There is no page /skinol"),
    ],
)
def test_a_broken_lesson_is_named_with_its_step_and_spares_the_others(folder, old, new, message):
    (folder / "good.toml").write_text(TEXT, encoding="utf-8")
    (folder / "mine.toml").write_text(TEXT.replace(old, new), encoding="utf-8")
    folders.add_folder(str(folder))
    assert list(folders.read_course().lessons) == ["good"]
    with pytest.raises(InputError, match=message):
        find_stop("mine", "1")
    with pytest.raises(SystemExit, match=message):
        main(["export", "--lessons", str(folder), "-o", str(folder / "site")])
    assert not (folder / "site").exists()


def test_an_edit_shows_without_a_restart(folder):
    folders.add_folder(str(folder))
    assert find_stop("mine", "2-answer").step.answer == "<p>Less.</p>"
    (folder / "mine.toml").write_text(TEXT.replace("Less.", "More."), encoding="utf-8")
    os.utime(folder / "mine.toml", (0, 0))
    assert find_stop("mine", "2-answer").step.answer == "<p>More.</p>"


def from_the_manual(language):
    manual = (ROOT / "docs/teaching.md").read_text(encoding="utf-8")
    return re.search(f"(?s)```{language}\n(.*?)```", manual)[1]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (", right = true", ', why = "No."', "exactly one that is right"),
        (", why = 'The guess is outside the tube.'", "", "some text for why"),
        ("ask =", 'name = "Too high"\nask =', "small letters"),
        ("ask =", 'goal = "Try."\nuntil = "soon"\nask =', "when its goal is met"),
        ("ask =", "minutes = 0\nask =", "minutes"),
    ],
)
def test_a_broken_lesson_of_format_2_is_told_the_remedy(folder, old, new, message):
    (folder / "mine.toml").write_text(from_the_manual("toml").replace(old, new), "utf-8")
    with pytest.raises(InputError, match=f"mine.toml, line 5, step 1: .*{message}"):
        read_lesson(folder / "mine.toml")


def one_step(folder, entries):
    (folder / "mine.toml").write_text(
        f"format = 2\ntitle = 'A'\n[[step]]\nlink = '/nnpa'\n{entries}", "utf-8"
    )
    source = TextFile(folder / "mine.toml")
    return SimpleNamespace(steps=lesson_file.read_lesson(source).steps, problems=source.problems)


@pytest.mark.parametrize(
    "words",
    [
        *(rf"${latex}$" for latex in (r"\nabla f", r"\theta", r"\beta", r"\frac12", r"\rho")),
        *(rf"${latex}$" for latex in (r"\nu", r"a \ne b", r"a \notin b", r"a \\ b", r"a \to b")),
        r"Against \nabla f.",
    ],
)
def test_a_backslash_in_double_quotes_is_kept_and_reported(folder, words):
    double, single = (one_step(folder, f"look = {q}{words}{q}") for q in "\"'")
    assert (double.steps, single.problems) == (single.steps, [])
    (problem,) = double.problems
    assert re.fullmatch(r"mine.toml, line 5: Double quotes would .* 'single quotes'\.", problem)


def test_escapes_that_are_meant_stay_escapes(folder):
    lesson = one_step(folder, r'look = "For $5\nand $6,\n\nuse $\\theta$."  # "\theta"')
    assert (lesson.steps[0].look, lesson.problems) == (
        "<p>For $5\nand $6,</p>\n"
        '<p>use <span class="ol-unbroken"><math><mi>θ</mi></math>.</span></p>',
        [],
    )
    with pytest.raises(InputError, match=r"line 5: It is not valid TOML.*'single quotes'"):
        one_step(folder, r'look = "$\alpha$"')


def test_choices_are_set_and_indented_text_is_no_code(folder):
    lesson = one_step(
        folder,
        "look = '''\n    One.\n\n        Two $\\def\\a{z}$\n    $\\oops$'''\n"
        "ask = 'Q'\nanswer = 'A'\n"
        "choices = [{text = '**Along** $\\a$', right = true}, {text = '- 1 < 2', why = 'No'}]",
    )
    assert lesson.steps[0].look.startswith("<p>One.</p>\n<p>Two")
    assert lesson.steps[0].choices == (
        "<strong>Along</strong> <math><mi>z</mi></math>",
        "- 1 &lt; 2",
    )
    assert [problem[:35] for problem in lesson.problems] == ["mine.toml, line 9: The formula “\\oo"]


def test_next_can_be_only_an_address(folder):
    text = from_the_manual("toml").replace("remember =", "next = '/regret'\nremember =")
    (folder / "mine.toml").write_text(text, "utf-8")
    assert '<a data-link="/regret">Go on</a>' in read_lesson(folder / "mine.toml").steps[-1].look


def test_format_1_s_words_stay_plain(folder):
    (folder / "mine.toml").write_text(TEXT.replace('"Less."', r"'1. *a* $b$ \(c\) [d]'"), "utf-8")
    assert read_lesson(folder / "mine.toml").steps[1].answer == r"<p>1. *a* $b$ \(c\) [d]</p>"


def test_every_broken_step_is_reported(folder):
    with pytest.raises(InputError, match=r"line 3, step 1: .*look.*\n.*line 5, step 2: .*link"):
        one_step(folder, "[[step]]\nlook = 'a'")


def test_the_manual_s_example_is_an_article(folder):
    (folder / "c.md").write_text(from_the_manual("markdown"), "utf-8")
    article = read_article(source := TextFile(folder / "c.md"))
    assert (len(article.figures), source.problems, [*faults(article)]) == (1, [], [])
    assert "<summary>Why not a tiny C?" in article.html


def test_the_manual_s_example_is_a_lesson(folder):
    (folder / "mine.toml").write_text(from_the_manual("toml"), "utf-8")
    step, last = read_lesson(folder / "mine.toml").steps
    assert ("<math" in step.look, "too low" in last.look) == (True, True)
    revealed = open_link(step.answer_address).show().scene
    assert step.choices[step.right - 1] in Frame(revealed, 1).headline


def test_a_link_is_exported_at_its_frame(tmp_path):
    main(["export", "http://localhost:8501/nnpa?C=0.5&frame=7", "-o", str(tmp_path / "a.html")])
    assert saved(tmp_path / "a.html")["place"] == "frame=7"


def test_a_link_to_an_upload_needs_its_file(monkeypatch, tmp_path):
    monkeypatch.setattr(folders, "GIVEN_DATA", [])
    file, output = tmp_path / "mine.csv", tmp_path / "a.html"
    file.write_text("</script>,y\n1,2\n3,5\n4,4\n")
    link = f"/data?stream=upload&file={Upload(file.name, file.read_bytes()).reference}"
    with pytest.raises(SystemExit, match=r"made from the file “mine\.csv”"):
        main(["export", link, "-o", str(output)])
    main(["export", link, "--file", str(file), "-o", str(output)])
    assert "3 rounds" in saved(output)["scene"]["headline"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["export", "/nnpa?C=big"], "C as 'big'"),
        (["export", "/nnpa", "--file", "absent.csv"], "absent.csv"),
        (["export"], "Say what to export"),
        (["export", "/read?article=absent"], "There is no article “absent”"),
        (["--lessons", "absent"], "no lessons in 'absent'"),
        (["--learner", "absent.py"], "no file 'absent.py'"),
        (["homework", "--seed", "1", "--url", "javascript:1"], "must begin with http"),
    ],
)
def test_a_bad_command_gets_a_message(arguments, message):
    with pytest.raises(SystemExit, match=message):
        main(arguments)


def test_exporting_a_lesson_s_link_keeps_the_whole_lesson(tmp_path):
    main(["export", "/?lesson=2-cases", "-o", str(file := tmp_path / "lesson.html")])
    assert file.read_text(encoding="utf-8").count('"kind":"Guide"') >= 8
