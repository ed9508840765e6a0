"""olviz in Jupyter. Each function imports what it needs when it is called."""

from collections.abc import Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from olviz.engine.learner import Learner
from olviz.engine.trace import Trace
from olviz.errors import InputError
from olviz.experiments.compare.table import Comparison
from olviz.streams.stream import Stream
from olviz.theory.regret import Report

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from olviz.hosts.notebook.widget import Page


def show(
    link: str = "/",
    /,
    *,
    stream: Stream | str | None = None,
    learners: Sequence[Learner] | Learner | str | None = None,
    **settings: Any,
) -> "Page":
    """A page, live in a notebook's cell. `link` is its name, or any link to it.

    `stream` is a Stream of your own, and `learners` are learners to offer. Other keywords, and
    those two as text, are the link's parameters. Read the result's `link` and `runs` afterwards.
    """
    if find_spec("anywidget") is None:
        raise InputError(
            "olviz.show needs anywidget, which is olviz's extra “notebook”. Run "
            "%pip install anywidget, and then reload the notebook's page."
        )
    from olviz.hosts.notebook.opening import opening
    from olviz.hosts.notebook.widget import Page

    return Page(opening(link, stream, learners, settings))


def plot(*runs: Trace | Report | Comparison) -> "Figure":
    """Draw a result as a Plotly figure.

    Args:
        runs: One trace from `run`, for its weights. Or one or more reports from `regret`, for
            their regret under its bound. Or one table from `compare`, for the rolling errors.

    Returns:
        A `plotly.graph_objects.Figure`.

    >>> import olviz
    >>> table = olviz.compare([olviz.ScInOL2()], olviz.load_dataset("diabetes"))
    >>> [curve.name for curve in plot(table).data]
    ['ScInOL₂', 'last value', 'running mean']
    """
    from olviz.hosts.notebook.figures import figure

    return figure(runs)
