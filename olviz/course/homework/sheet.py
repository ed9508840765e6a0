"""Sheets to print: one for a student of a class, or a seed's sheet and its key."""

from collections.abc import Iterator, Sequence
from string import ascii_uppercase

from olviz.course.exercises.markup import markup
from olviz.course.exercises.problem import Problem, Step
from olviz.course.exercises.slope import SLOPES
from olviz.course.homework.numbered import NOT_ASKED, Row, Table, tables
from olviz.course.text_page import text_page
from olviz.errors import InputError
from olviz.player.markup import escape, table

_STYLE = """
main.ol-player p.name { width: 24em; margin-top: 1.5em; border-bottom: 1px solid; }
main ul { margin: 0.2em 0; padding-left: 1.3em; }
main ul li { margin: 0.1em 0; }
main.ol-player .blank tbody tr { height: 9mm; }
main.ol-player .blank table { table-layout: fixed; margin-bottom: 26mm; }
main .blank:nth-of-type(-n + 2) thead th:last-child { width: 20%; } /* for a vector */
main.ol-player :is(li, .steps) p { margin: 0; }
main.ol-player .steps thead { display: none; }
main.ol-player .steps th { width: 3em; }
main.ol-player .steps td:last-child { width: 30%; }
"""
_PREFACE = (
    "Give each number to at least 3 significant digits, and keep 5 while you work. Write a vector "
    "as (0.5, 2), and a set of features as {1, 3} or “none”.\n\nThe slopes of the losses: "
    + "; ".join(f"{loss}, {SLOPES[loss]}" for loss in ("logistic", "squared", "absolute"))
    + "."
)


def questions(problems: Sequence[Problem]) -> Iterator[tuple[str, Problem, Step]]:
    """Each step with its label: A1, A2, … for the first problem, then B1, and so on."""
    for letter, problem in zip(ascii_uppercase, problems, strict=False):
        for n, step in enumerate(problem.steps, 1):
            yield f"{letter}{n}", problem, step


def student_sheet(student: str, problems: Sequence[Problem]) -> bytes:
    """An HTML file with a box for each step's answer."""
    sections, labelled = [], list(questions(problems))
    for letter, problem in zip(ascii_uppercase, problems, strict=False):
        rows = [[label, markup(step.prompt), ""] for label, own, step in labelled if own is problem]
        boxes = table(["question", "step", "answer"], rows)
        task = _task(f"{letter}. {problem.title}", problem.question, problem.rules)
        sections.append(f'<section>{task}<div class="steps">{boxes}</div></section>')
    title = f"Online learning by hand: {student}"
    return text_page(title, markup(_PREFACE) + "".join(sections), _STYLE).encode()


def sheet_and_key(seed: int, url: str, first_lecture: bool = False) -> dict[str, bytes]:
    """Two HTML files by name, with the same tables. The key's links lead to the app at `url`."""
    if not url.lower().startswith(("http://", "https://")):
        raise InputError(f"The app's address must begin with http:// or https://, unlike {url!r}.")
    made, title = tables(seed, first_lecture), f"Online learning by hand: sheet {seed}"
    sheet = text_page(title, '<p class="name">Name:</p>' + _written(made, ""), _STYLE)
    key = text_page(f"{title}, key", _written(made, url), _STYLE)
    return {f"homework-{seed}.html": sheet.encode(), f"homework-{seed}-key.html": key.encode()}


def _task(heading: str, question: str, rules: Sequence[str]) -> str:
    listed = "".join(f"<li>{markup(rule)}</li>" for rule in rules)
    return f"<h2>{heading}</h2>{markup(question)}<ul>{listed}</ul>"


def _written(made: Sequence[Table], url: str) -> str:
    """Without a `url`, the answers are left blank, with room for working under them."""
    sections = []
    for n, one in enumerate(made, 1):
        rows = [[*row.given, *_answers(row, url)] for row in one.rows]
        grid = table([*one.header, *(["in olviz"] if url else [])], rows)
        task = _task(f"{n}. {one.title}", one.question, one.rules)
        sections.append(f'<section class="{"key" if url else "blank"}">{task}{grid}</section>')
    return "".join(sections)


def _answers(row: Row, url: str) -> list[str]:
    if url:
        return [*row.answers, f'<a href="{escape(url.rstrip("/") + row.link)}">see it</a>']
    return [answer if answer == NOT_ASKED else "" for answer in row.answers]
