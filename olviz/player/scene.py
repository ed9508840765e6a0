"""A scene: panels, and the recorded numbers that fill them in, frame by frame.

Python computes everything. The player only moves a cursor through `Scene.data`, and shows the
current row in the panels' marks (`marks.py`) and slots (`markup.py`).
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

from numpy.typing import NDArray

from olviz.arrays import Ints
from olviz.player.columns import check_columns, columns_in
from olviz.player.marks import Mark, Value

Columns: TypeAlias = Mapping[str, NDArray[Any]]
"""Named arrays with one row a frame: of shape (frames,) or (frames, n)."""


@dataclass(frozen=True, kw_only=True)
class Panel:
    name: str = ""
    """What `panels=` calls it in a link, and so must never change. It may be several words."""
    wide: bool = False
    """Whether it stands above the others, and not beside them, when panels are picked."""
    size: float = 1
    """Its share of the row or column that holds it. 0 takes just what its content needs."""
    height: int = 0
    """A height in pixels, for pictures below the stage, where nothing else sets one."""
    when: str = ""
    """A condition for showing it (see `markup.when`)."""

    @cached_property
    def columns_used(self) -> frozenset[str]:
        return frozenset(columns_in(self))


@dataclass(frozen=True, kw_only=True)
class Omitted(Panel):
    """The place of a panel that was not asked for, and so was not computed."""


@dataclass(frozen=True)
class Row(Panel):
    """Panels side by side. On a phone they stack."""

    panels: Sequence[Panel]


@dataclass(frozen=True)
class Column(Panel):
    panels: Sequence[Panel]


@dataclass(frozen=True)
class Text(Panel):
    html: str
    """Markup: our own HTML with slots. Users' text must pass through `markup.escape`."""
    title: str = ""


@dataclass(frozen=True, kw_only=True)
class Picture(Panel):
    title: str
    """Markup."""
    marks: Sequence[Mark] = ()
    action: str = ""
    """A click anywhere on the axes sends the page an event of this name, with its x and y."""


@dataclass(frozen=True, kw_only=True)
class Chart(Picture):
    """A Plotly figure, drawn once, with marks that move over it. See `kit/drawing/charts.py`."""

    figure: Mapping[str, Any]
    cursor: str = ""
    """The column that places a cursor on the x axis. A click or a drag then goes to that frame."""
    reveal: bool = False
    """Fade whatever lies to the right of the cursor."""
    signed_log: float = 0
    """If this c is positive, the y axis shows asinh(y / c), and marks are placed to match."""


@dataclass(frozen=True)
class Scale:
    """An axis of a sketch. Its ends can be columns, and so change from frame to frame."""

    low: Value
    high: Value
    label: str = ""
    log: bool = False
    ticks: Sequence[tuple[float, str]] | None = None
    """Places and plain text. None chooses round numbers, and an empty list hides the axis."""
    signed_log: float = 0
    """If this c is positive, the axis shows asinh(y / c): linear near 0, and logarithmic beyond."""


@dataclass(frozen=True, kw_only=True)
class Sketch(Picture):
    """Marks on axes that the player draws itself, which is fast enough to do on every frame."""

    x: Scale
    y: Scale
    equal: bool = False
    """Give a unit the same length on both axes, so that right angles look right."""


@dataclass(frozen=True, kw_only=True)
class Frames:
    """The axis that the player moves along. Frames count from 1; the column "at" has the number."""

    name: str
    """What one frame is: "round", "pass", "factor"."""
    count: int
    held: Ints | None = None
    """The frames that the data holds, ascending, if not all. The page is asked for the others."""
    start: int = 1
    caption: str = ""
    """Markup to show in place of the frame's number, such as "× «factor»"."""
    speed: int = 2
    """Frames a second, to begin with."""
    knob: bool = False
    """Whether the frames are values of a factor or a target, and not times. The player then draws
    one slider, labelled with `name` and `caption`, and buttons only inside a frame's steps."""
    autoplay: bool = False
    """Start playing unasked, unless the visitor prefers reduced motion or a link names a frame."""
    events: Mapping[str, Ints] = field(default_factory=dict)
    """Kinds of frame, each with its frames, ascending. The key N jumps to the next of a kind."""


@dataclass(frozen=True, kw_only=True)
class Steps:
    """Smaller steps inside frames, such as the pivots of a round.

    The column "step" counts them from 1, and is 0 on the frame itself, where their columns are NaN.
    """

    name: str
    """What stepping in shows: "the search"."""
    counts: Ints
    """How many steps each held frame has."""
    data: Columns
    """One row a step, frame after frame. A column here hides the frame's column of that name."""


@dataclass(frozen=True, kw_only=True)
class Control:
    """A setting as the browser draws it, in a drawer or as a knob. All of it is plain text."""

    kind: str
    key: str
    label: str
    help: str = ""
    drawer: str = "settings"
    """The drawer that holds it: "stream" or "settings"."""
    fold: str = ""
    """The name of the fold that hides it, if any does."""
    value: str = ""
    options: Sequence[tuple[str, ...]] = ()
    """Values with their names and perhaps groups, a slider's stops, or a whole number's ends."""
    column: str = ""
    event: object = None
    """What a button sends."""


@dataclass(frozen=True)
class Meaning:
    """What a symbol or a term stands for."""

    sentence: str
    """Plain text."""
    color: str = ""
    """That of its mark in the pictures."""


@dataclass(frozen=True, kw_only=True)
class Guide:
    """A lesson's step, beside the stage."""

    title: str
    """Plain text. The other words are markup."""
    step: int
    steps: int
    look: str
    ask: str = ""
    choices: Sequence[str] = ()
    right: int = 0
    """The right choice, from 1, or 0 while it is not told."""
    whys: Sequence[str] = ()
    """For each wrong choice, why it is wrong."""
    answer: str = ""
    """Empty while the question is open."""
    goal: str = ""
    met: str = ""
    """What to say, once the goal is met."""
    light: str = ""
    """The panel or the symbol that the step speaks of."""
    back: str
    onward: str
    leave: str
    """Where the buttons lead: a "lesson" event's value in the app, and a file in an export.

    `back` and `onward` are empty at the lesson's ends.
    """


@dataclass(frozen=True, kw_only=True)
class Scene:
    """All that the player needs to show a picture. A slot that names no column is an error."""

    headline: str
    """Markup: a sentence or two on what just happened, with this frame's numbers."""
    stage: Panel
    """One figure with at most one companion. They fill the screen, without scrolling."""
    buttons: str = ""
    """Markup: the picture's own buttons, which stand in the row with the timeline and the knobs."""
    more: Sequence[Panel] = ()
    """Other panels. A link can pick them by name, and `panels=all` shows them below the stage."""
    frames: Frames | None = None
    data: Columns = field(default_factory=dict)
    steps: Steps | None = None
    words: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Lists of plain text, for slots such as «case:cases» to pick from."""
    question: str = ""
    """Markup that stands in for the headline while guess-first mode hides the outcome."""
    guide: Guide | None = None
    document: str = ""
    """Markup to read, in place of all the above. Its figures are links, which become players."""
    cover: bool = False
    """Whether it is a page to arrive at or to read, which has no tabs, knobs or drawers."""

    # `kit/stage.py` fills these in.
    picked: Sequence[str] = ()
    offered: Sequence[str] = ()
    """The names of the panels that the link picks, and of all."""
    knobs: Sequence[Control] = ()
    glossary: Mapping[str, Meaning] = field(default_factory=dict)
    about: str = ""
    """Markup: what this page is, for a first visit."""

    def __post_init__(self) -> None:
        check_columns(self)
