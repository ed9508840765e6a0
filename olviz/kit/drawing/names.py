"""The names of learners and weights, as pictures and sentences show them."""

from olviz.engine.learner import Learner
from olviz.kit.drawing.style import learner_style
from olviz.player import markup as m
from olviz.streams.stream import Stream
from olviz.theory.regret import Report


def named(who: Learner | Report) -> str:
    """Markup: the name of a learner, or of a report's learner, in its colour."""
    learner = who.trace.learner if isinstance(who, Report) else who
    return m.tint(m.escape(learner.label), learner_style(learner).color)


def shortened(name: str, most: int = 24) -> str:
    """A name of at most this many characters. It keeps its end, where similar names differ.

    >>> shortened("mean fractal dimension", 12)
    'mean fr…sion'
    """
    end = most // 3
    return name if len(name) <= most else f"{name[: most - end - 1]}…{name[len(name) - end :]}"


def weight_name(stream: Stream, index: int) -> str:
    """Plain text for an entry of the flattened weights."""
    feature, label = divmod(index, stream.K)
    name = shortened(stream.feature_names[feature])
    if stream.K == 1:
        return name
    return f"{name} (class {shortened(stream.class_names[label].removeprefix('class_'), 12)})"
