"""The reports on a learner that differs from its reference, or stops with an error."""

from collections.abc import Iterator, Sequence

import numpy as np

from olviz.arrays import Floats
from olviz.checking import text
from olviz.checking.diagnosis import Diagnosis
from olviz.checking.reference import Reference
from olviz.checking.result import Result, Variable
from olviz.checking.rounds import attempt, record
from olviz.checking.shrinking import first_rounds, shrink_stream
from olviz.checking.student_code import CodeError
from olviz.checking.variables import Difference, SideBySide
from olviz.engine.learner import Learner
from olviz.learners.nnpa import NNPA
from olviz.streams.stream import Stream
from olviz.wording import listed

MOST_PRINTED_LINES = 20
NOT_A_NUMBER = (
    "A nan or inf usually comes from a division by 0. A feature can be 0, and so can all of x."
)


def mismatch_report(
    mine: Learner, reference: Reference, stream: Stream, got: Floats, diagnosis: Diagnosis
) -> Result:
    """The report on a stream whose last prediction, of those that `mine` has `got`, is wrong."""
    against, loss, (slips, parameters, _) = reference.learner, reference.loss(stream), diagnosis
    both = SideBySide(mine, reference, stream, slips[0] if slips else None)
    shape = (stream.T, *stream.weight_shape[1:])
    got, expected = got.reshape(shape), reference.predict(stream).reshape(shape)
    last = Variable("prediction", got[-1], expected[-1], True)
    found = both.first_difference() or Difference(stream.T, False, "prediction", last)
    lines = () if parameters and not slips else both.lines(found)

    name, right, wrong = found.variable.name, found.variable.expected, found.variable.got
    assert right is not None
    assert wrong is not None
    shown = text.told_apart(right, wrong)
    summary = [
        f"{mine.title} differs from {against.label} in round {found.t}: "
        f"{name} should be {shown[0]}, and is {shown[1]}.",
        *_causes(against, diagnosis),
    ]
    columns = [[text.number(value) for value in values] for values in (expected, got)]
    columns[0][-1], columns[1][-1] = text.told_apart(expected[-1], got[-1])
    paragraphs = [
        f"The smallest stream found, under the {loss} loss:\n"
        + text.table(stream, {"expected ŷ": columns[0], "your ŷ": columns[1]}),
        _round_in_detail(both, found, shown),
    ]
    if lines:
        paragraphs.append(text.cited(against.pseudocode, lines))
    if not (slips or parameters):
        paragraphs += _hints(both, got, expected, lines)
    paragraphs += _printed(both.printed)
    return Result(
        False,
        " ".join(summary),
        tuple(paragraphs),
        stream=stream,
        loss=loss,
        round=found.t,
        variable=name,
        expected=right,
        got=wrong,
        lines=lines,
        slips=tuple(slips),
        parameters=parameters,
        rounds=both.rounds,
    )


def _causes(against: Learner, diagnosis: Diagnosis) -> Iterator[str]:
    slips, parameters, declared = diagnosis
    if slips:
        yield text.either(slips)
    if values := parameters or declared:
        opening = "A parameter differs too"
        if parameters:
            opening = "Or only a parameter differs" if slips else "Only a parameter differs"
        theirs = text.settings({name: getattr(against, name) for name in values})
        yield f"{opening}: yours has {text.settings(values)}, and the reference {theirs}."


def _round_in_detail(both: SideBySide, found: Difference, shown: tuple[str, str]) -> str:
    """The round's numbers, as the reference has them, from which to work the step by hand."""
    x, y = both.stream.X[found.t - 1], both.stream.y[found.t - 1]
    during, after = both.theirs[found.t - 1]
    # What the round only reads comes first, and then what it computes, in the pseudocode's order.
    names = sorted(during | after, key=lambda name: both.line_of.get(name, 0))
    late = [name for name in names if both.set_by_update(name)]
    early = [name for name in names if name not in (*late, "prediction", "g")]
    parts = {"predicts with": {name: during[name] for name in late + early if name in during}}
    if found.after:
        slope = {"g": during["g"]} if both.reference.learner.tube is None else {}
        parts["then has"] = {"ŷ": during["prediction"]} | slope
        parts["and updates to"] = {name: after[name] for name in late if name in after}
    example = f"x = {text.number(x)} and y = {text.number(y)}"
    moment = "After the update, yours has" if found.after else "Yours predicts with"
    return "\n".join(
        [
            f"In round {found.t}, with {example}, the reference",
            *(text.values(label, values) for label, values in parts.items()),
            f"{'Yours starts with' if both.at_start(found) else moment} "
            f"{found.variable.name} = {shown[1]}, and not {shown[0]}.",
        ]
    )


def _hints(both: SideBySide, got: Floats, expected: Floats, lines: Sequence[int]) -> Iterator[str]:
    if not np.isfinite(got).all():
        yield NOT_A_NUMBER
    elif np.allclose(got, expected, rtol=1e-3, atol=0):
        yield (
            "The difference is small. Look for a constant that is added to avoid dividing by 0, "
            "or a search that stops early."
        )
    if isinstance(both.reference.learner, NNPA) and 7 in lines:
        yield (
            "If you search with pivots, return (s − z)/σ, and not the last trial θ as the paper "
            "does. To test a search alone:\n    olviz.check(my_theta, against=olviz.project)"
        )
    if both.missing:
        yield (
            f"The mistake may be on another line. Keep {listed(both.missing)} in your state "
            "under the paper's names, and they will be compared too."
        )


def _printed(output: str) -> Iterator[str]:
    if lines := output.splitlines()[-MOST_PRINTED_LINES:]:
        yield "\n    ".join(["Your code printed, on this stream:", *lines])


def crash_report(mine: Learner, stream: Stream, error: CodeError, judge: Learner) -> Result:
    """Shrink a stream on which the learner stops with an error, and name the student's line.

    `judge` is the reference or the learner itself. It says which loss and streams are allowed.
    """
    loss = judge.choose_loss(stream.task)

    def test(simpler: Stream) -> tuple[Stream, CodeError] | None:
        found = attempt(mine, simpler, loss)
        if isinstance(found, CodeError) and not found.endless and found.line == error.line:
            return simpler, found
        return None

    if not error.endless:  # each attempt would be slow
        stream, error = shrink_stream(stream, (stream, error), test, judge)
    played, printed = record(mine, stream, loss)
    t = min(len(played) + 1, stream.T)
    stream = first_rounds(stream, t)
    table = f"The smallest stream found, under the {loss} loss:\n{text.table(stream, {})}"
    return Result(
        False,
        f"In round {t}, {mine.title} {error.sentence}",
        (*error.quotation, table, *_printed(printed)),
        stream=stream,
        loss=loss,
        round=t,
        code_line=error.line,
    )
