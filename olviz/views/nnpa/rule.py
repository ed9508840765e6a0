"""NN-PA's rule in words: its pseudocode with this round's numbers, its problem, and its Python."""

from olviz.kit.drawing.code import source_code
from olviz.kit.drawing.names import shortened
from olviz.kit.update.search_words import search_code, search_panel
from olviz.kit.update.words import ROUND_LIT, problem, round_code, round_numbers
from olviz.learners.nnpa import NNPA
from olviz.player.markup import aside, escape, outcome, table
from olviz.player.scene import Column, Panel, Row, Text
from olviz.player.typeset import pseudocode, tex
from olviz.printed.nnpa import MyNNPA
from olviz.printed.pivots import pivot_search
from olviz.streams.stream import Stream

_MOST_LISTED = 30


def rule_panels(learner: NNPA, stream: Stream) -> list[Panel]:
    """The panels "update", "numbers", "problem" and "code"."""
    rule = problem(learner) + round_code(learner) + _inputs(stream.d) + round_numbers(learner)
    title = f"{escape(learner.label)} in round «at:int»"
    update = [Text(rule, title, name="update", when="!step"), search_panel(learner, name="update")]
    the_problem = Text(problem(learner), "The problem", name="problem")
    return [Row([*update, _weights_table(stream)]), the_problem, _code(learner)]


def _inputs(d: int) -> str:
    """x and w in two rows, which scroll sideways."""
    listed = range(min(d, _MOST_LISTED))
    rest = ["…"] * (d > _MOST_LISTED)
    rows = [[tex(name), *(f"«{name}[{j}]»" for j in listed), *rest] for name in "xw"]
    return f'<div class="ol-wide" tabindex="0">{table([], rows)}</div>'


def _weights_table(stream: Stream) -> Text:
    rows = [
        [
            f"{j + 1}. {escape(shortened(name, 40))}",
            f"«x[{j}]:4»",
            f"«w[{j}]:4»",
            outcome(f"«w_after[{j}]:4»"),
        ]
        for j, name in enumerate(stream.feature_names[:_MOST_LISTED])
    ]
    cut = stream.d > len(rows)
    rest = aside(f"The first {len(rows)} of {stream.d:,} features.") if cut else ""
    header = ["feature", "value x", "weight before", "weight after"]
    return Text(table(header, rows) + rest, title="Round «at:int» in numbers", name="numbers")


def _code(learner: NNPA) -> Panel:
    """The pseudocode beside the printed rule, which is variant I with pivots, and lit only then."""
    is_printed = (learner.variant, learner.solver) == ("I", "pivot")
    rule = source_code([MyNNPA.update], ROUND_LIT if is_printed else ())
    python = Text(rule, "NN-PA-I with pivots, in Python", size=1.4)
    rows = [Row([Text(round_code(learner), "The pseudocode"), python], when="!step")]
    if learner.solver != "approximate":
        lines = search_code(learner)
        search = [Text(pseudocode(lines), "The search")]
        if learner.solver == "pivot":
            source = source_code([pivot_search], [lit for _, lit in lines] if is_printed else ())
            search.append(Text(source, "NN-PA-I's search, in Python", size=1.4))
        rows.append(Row(search, when="step"))
    return Column(rows, name="code")
