"""Reading a lesson: links and Markdown in TOML. docs/teaching.md describes the format."""

import re
from dataclasses import replace

from olviz.course.exercises.catalogue import EXERCISES
from olviz.course.links import checked_link
from olviz.course.markdown import Markdown
from olviz.course.material import Goal, Lesson, Step
from olviz.course.text_file import TextFile, errors_at
from olviz.course.toml_tables import Table, is_tables, parsed
from olviz.errors import InputError

_GOAL = re.compile(r"(\w+) *([<>]) *(-?\d+(?:\.\d+)?)")
_STEP = re.compile(r"(?im)^(?=[ \t]*\[\[ *step *\]\])")


def read_lesson(source: TextFile) -> Lesson:
    """The lesson, or an `InputError` with a line for each step that is broken."""
    text = source.text()
    entries, parts = parsed(text, source), _STEP.split(text)
    markdown = Markdown(source, text, lesson=True)
    with errors_at(source.where(1)):
        top = Table(entries, parts[0])
        _check_top(top)
        title, closing = " ".join(top.words("title").split()), _closing_words(top, markdown)
        exercises = _exercises(top, source.where(top.line_of("exercises")))
    steps = _steps(top, parts, markdown, taken={"end", *(step.name for step in exercises)})
    last = steps[-1].answer_address or steps[-1].address
    steps += exercises
    if closing:
        where = source.where(top.line_of("remember"))
        end = Step(name="end", where=where, address=last, look=closing, quiet=True, minutes=0.5)
        steps.append(end)
    links = tuple(markdown.links)
    return Lesson(file=source.file.name, title=title, steps=tuple(steps), links=links)


def _steps(top: Table, parts: list[str], markdown: Markdown, taken: set[str]) -> list[Step]:
    """`parts` are the file's text before the first step, and then that of each step."""
    steps, broken, line = [], [], 1 + parts[0].count("\n")
    for number, entries in enumerate(top.get("step"), 1):
        text = parts[number] if number < len(parts) else ""  # steps can also be an inline list
        where = f"{markdown.source.where(line)}, step {number}"
        try:
            table = Table(entries, text, line)
            if top.get("format") == 1:
                table = _from_format_1(table)
            step = _step(table, str(number), where, markdown)
            if step.name in taken:
                raise InputError(f"The name “{step.name}” is taken.")
            taken.add(step.name)
            steps.append(step)
        except InputError as error:
            broken.append(f"{where}: {error}")
        line += text.count("\n")
    if broken:
        raise InputError("\n".join(broken))
    return steps


def _check_top(top: Table) -> None:
    if "format" not in top:
        raise InputError("It must begin with the line format = 2.")
    if top.get("format") not in (1, 2):
        raise InputError(
            f"It has format = {top.get('format')!r}, and this olviz reads formats 1 and 2."
        )
    top.only("format", "title", "step", "remember", "next", "exercises")
    if not (top.get("step") and is_tables(top.get("step"))):
        raise InputError("It has no steps. Begin each one with the line [[step]].")


def _from_format_1(step: Table) -> Table:
    """The same step in format 2. Format 1 has plain text, and a question in every step."""

    def literal(text: str) -> str:
        lines = "\n\n".join(" ".join(part.split()) for part in text.split("\n\n"))
        return re.sub(r"[^\w\s]|_", lambda sign: f"&#{ord(sign[0])};", lines)

    step.only("link", "look", "ask", "choices", "right", "answer", "reveal")
    entries = {name: value for name, value in step.entries.items() if name != "right"}
    entries |= {name: literal(step.words(name)) for name in ("look", "ask", "answer")}
    choices, right = step.get("choices", []), step.get("right", 0)
    if not isinstance(choices, list) or not all(isinstance(c, str | int | float) for c in choices):
        raise InputError('Write its choices as a list, such as choices = ["Yes", "No"].')
    places = range(1, len(choices) + 1) if choices else [0]
    if type(right) is not int or right not in places:
        raise InputError(
            f"It has {len(choices)} choices. Say which is right by its place in that list, "
            "such as right = 1 for the first."
        )
    entries["choices"] = [
        {"text": literal(str(choice)), "right": n == right, "why": ""}
        for n, choice in enumerate(choices, 1)
    ]
    return Table(entries | {"quiet": False, "minutes": 1}, step.text, step.line)


def _markup(table: Table, name: str, markdown: Markdown) -> str:
    return markdown.html(table.words(name), table.line_of(name))


def _closing_words(top: Table, markdown: Markdown) -> str:
    if "remember" not in top:
        return ""
    words = "<h3>To remember</h3>" + _markup(top, "remember", markdown)
    if "next" in top:
        onward = top.words("next")
        if re.fullmatch(r"(/|https?://)\S*", onward):  # only an address
            onward = f"[Go on](<{onward}>)."
        words += markdown.html(f"**Next.** {onward}", top.line_of("next"))
    return words


def _exercises(top: Table, where: str) -> list[Step]:
    """A step for each exercise that the lesson ends with."""
    keys = top.get("exercises", [])
    if not isinstance(keys, list) or not all(str(key) in EXERCISES for key in keys):
        raise InputError(
            f'Write its exercises as a list, such as exercises = ["ogd"]. They are '
            f"{', '.join(EXERCISES)}."
        )
    return [
        Step(
            name=f"exercise-{key}",
            where=where,
            address=f"/practice?exercise={key}&seed=1&panels=exercise&knobs=none",
            look="<p><strong>Your turn.</strong> Work through this problem. Each step is marked at "
            "once, and there is a hint if you are stuck.</p>",
            minutes=4,
        )
        for key in dict.fromkeys(keys)
    ]


def _step(table: Table, name: str, where: str, markdown: Markdown) -> Step:
    """A step shows something, and may then ask or set a goal."""
    asking = ("choices", "answer", "reveal") if "ask" in table else ()
    trying = ("until", "done") if "goal" in table else ()
    usual = ("name", "formerly", "link", "look", "light", "quiet", "minutes", "ask", "goal")
    table.only(*usual, *asking, *trying)
    minutes = table.get("minutes", 2 if asking or trying else 1)
    formerly = table.get("formerly", [])
    if type(minutes) not in (int, float) or not 0 < minutes < 1e3 or type(formerly) is not list:
        raise InputError("Write minutes as a number above 0, and formerly as a list.")
    name = str(table.get("name", name))
    if not re.fullmatch(r"[a-z0-9-]{1,40}", name) or name.endswith("-answer"):
        raise InputError("A step's name has small letters, digits and dashes, such as too-low.")
    step = Step(
        name=name,
        where=where,
        address=checked_link(table.words("link"), markdown.source),
        look=_markup(table, "look", markdown),
        goal=_goal(table, markdown) if trying else None,
        light=str(table.get("light", "")),
        quiet=bool(table.get("quiet")) if "quiet" in table else None,
        minutes=minutes,
        formerly=tuple(map(str, formerly)),
    )
    return _with_question(step, table, markdown) if asking else step


def _with_question(step: Step, table: Table, markdown: Markdown) -> Step:
    given, line = table.get("choices", []), table.line_of("choices")
    choices = [Table(choice, line=line) for choice in (given if is_tables(given) else [{}])]
    right = [n for n, choice in enumerate(choices, 1) if choice.get("right") is True]
    if choices and len(right) != 1:
        raise InputError(
            'Write its choices as [{text = "…", right = true}, {text = "…", why = "…"}], with '
            "exactly one that is right."
        )
    ask, texts, whys = _markup(table, "ask", markdown), [], []
    for choice in choices:
        choice.only("text", "right", "why")
        texts.append(markdown.phrase(choice.words("text"), line))
        needs_no_reason = choice.get("right") or choice.get("why") == ""
        whys.append("" if needs_no_reason else _markup(choice, "why", markdown))
    if "reveal" in table:
        revealed = checked_link(table.words("reveal"), markdown.source)
    else:
        revealed = re.sub(r"(?<=[?&]guess=)\w*", "0", step.address)
    return replace(
        step,
        ask=ask,
        choices=tuple(texts),
        right=right[0] if right else 0,
        whys=tuple(whys),
        answer=_markup(table, "answer", markdown),
        answer_address=revealed,
    )


def _goal(table: Table, markdown: Markdown) -> Goal:
    if not (until := _GOAL.fullmatch(table.words("until").strip())):
        raise InputError('Say when its goal is met, such as until = "regret < 30".')
    words, done = (_markup(table, name, markdown) for name in ("goal", "done"))
    return Goal(words, done, until[1], until[2] == "<", float(until[3]))
