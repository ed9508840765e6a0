"""A view: the settings of one picture, and the scene that they give."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from typing import ClassVar, Self

from olviz.engine.trace import Trace
from olviz.kit.base_source import Source
from olviz.kit.context import Changes, Choices, Context
from olviz.kit.fields import group
from olviz.kit.glossary import COMMON, Glossary
from olviz.kit.link import with_changes
from olviz.kit.source import StreamSettings
from olviz.parameters import Declared, Integer, Number, Words, parameter
from olviz.player.scene import Scene
from olviz.theory.regret import Report


@dataclass(frozen=True)
class Download:
    """A file that a visitor can take away. Its content is made only when they ask for it."""

    label: str
    file_name: str
    content: Callable[[], bytes]


@dataclass(frozen=True)
class Shown:
    """What a view computes: its scene, and what goes with it."""

    scene: Scene
    notices: Sequence[str] = ()
    """Plain sentences on whatever was not done as asked."""
    runs: Sequence[Trace | Report] = ()
    """The runs on screen, all on one stream. They can be downloaded as a table and as a script."""
    downloads: Sequence[Download] = ()
    edit: Callable[[int], str] | None = None
    """Where they are compared with runs on changed features: a frame's change, as Python."""


_ANY = 1.7e308


@dataclass(frozen=True, kw_only=True)
class Event(Declared):
    """A click, a drag or an entry in the scene. It comes from a browser, so it is checked."""

    name: str = parameter("", Words(label="action"))
    frame: int = parameter(1, Integer(label="frame", low=0, high=10**12))
    step: int = parameter(0, Integer(label="step", low=0, high=10**12))
    index: int = parameter(0, Integer(label="shape", low=0, high=10**12))
    x: float = parameter(0.0, Number(label="position", low=-_ANY, high=_ANY))
    y: float = parameter(0.0, Number(label="position", low=-_ANY, high=_ANY))
    value: str = parameter("", Words(label="entry", most=100_000))
    fields: Changes = field(default_factory=dict)
    """What a form's boxes hold, or the settings that controls have changed."""
    page: str = parameter("", Words(label="page on which it happened"))

    @property
    def changes(self) -> Changes:
        """The event as new settings: those of a "set", or else the one that it is named after."""
        return self.fields if self.name == "set" else {self.name: self.value}


@dataclass(frozen=True)
class Go:
    """Where an event leads, in the same picture."""

    view: "View"
    frame: int = 0
    """0 leaves the player where it is."""
    step: int = 0


@dataclass(frozen=True, kw_only=True)
class View(Declared):
    """One picture. A subclass declares its settings as fields, and writes `compute`.

    Its controls and its part of the link follow from the fields. The other members are optional.
    """

    restart_when: ClassVar[tuple[str, ...]] = ()
    """The fields that give the frames another meaning. When one changes, the player goes to the
    new scene's start. Through any other change it keeps its frame."""

    def compute(self, context: Context) -> Shown:
        """The scene, or an `InputError` (an `Unsuitable`, to offer remedies)."""
        raise NotImplementedError

    def act(self, event: Event, context: Context) -> Go | str:
        """Answer a control or an event of the scene: with a new view, or with a link to open."""
        return Go(self.changed(event.changes))

    def changed(self, changes: Changes) -> Self:
        """The view with new settings. Override it where one setting resets another."""
        source = source_of(self)
        return with_changes(self, {**source.resets(changes), **changes} if source else changes)

    def choices(self, context: Context) -> Choices:
        """Lists to choose from that depend on the data. This must not raise."""
        source = source_of(self)
        return source.choices(context) if source else {}

    @property
    def glossary(self) -> Glossary:
        """What the symbols on screen mean."""
        return COMMON


@dataclass(frozen=True, kw_only=True)
class StreamView(View):
    """A picture of a stream. The stream that a visitor has chosen follows them to each of these."""

    stream: StreamSettings = group(StreamSettings())


def source_of(view: View) -> Source | None:
    """The group of settings that says which data the view works on, if it has one."""
    values = (getattr(view, declared.name) for declared in fields(view))
    return next((value for value in values if isinstance(value, Source)), None)
