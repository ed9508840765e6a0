"""A view: one page's settings, and the scene that they give."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self, TypeAlias

from olviz.engine.trace import Trace
from olviz.kit.context import Changes, Context
from olviz.kit.controls import knob
from olviz.kit.fetched import NotFetched
from olviz.kit.fields import group, with_own_learners
from olviz.kit.glossary import COMMON, Glossary
from olviz.kit.link import flatten, to_params, to_query, with_changes
from olviz.kit.source import StreamSettings
from olviz.parameters import Declared, Integer, Number, Words, parameter
from olviz.player.picking import named_panels, picked
from olviz.player.scene import Scene, Text
from olviz.player.typeset import prose
from olviz.theory.regret import Report

Choices: TypeAlias = dict[str, Mapping[str, str]]
"""For some of a link's keys: the values worth offering, each with its name on screen.

A setting with nothing to offer has no control.
"""


@dataclass(frozen=True)
class Download:
    label: str
    file_name: str
    content: Callable[[], bytes]


@dataclass(frozen=True)
class Shown:
    scene: Scene
    notices: Sequence[str] = ()
    """Plain sentences on whatever was not done as asked."""
    runs: Sequence[Trace | Report] = ()
    """The runs on screen, all on one stream. The trace and the script to take away follow."""
    downloads: Sequence[Download] = ()
    edit: Callable[[int], str] | None = None
    """Where the page compares them with runs on changed features: a frame's change, as Python."""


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
    fields: Mapping[str, str] = field(default_factory=dict)
    """What a form's boxes hold, or the settings that controls have changed."""
    page: str = parameter("", Words(label="page on which it happened"))


@dataclass(frozen=True)
class Go:
    """Where an event leads: a view of this page or of another."""

    view: "View"
    frame: int = 0
    """0 stays where the player is, or on another page starts at the beginning."""
    step: int = 0


@dataclass(frozen=True, kw_only=True)
class View(Declared):
    """Subclasses declare their settings as fields. Controls and links follow from those."""

    address: ClassVar[str]
    menu: ClassVar[str]
    """The page's short name in the navigation."""
    title: ClassVar[str]
    """The question that the page answers."""
    section: ClassVar[str] = ""
    """Its group in the navigation."""
    work: ClassVar[str] = ""
    """What a visitor makes on this page, such as a "game". It is then kept for their return."""

    about: ClassVar[str] = ""
    """Two sentences of markup on what this is, for a first visit."""
    explained_in: ClassVar[str] = ""
    """The article that explains it."""
    constants: ClassVar[Mapping[str, Callable[[], Any]]] = {}
    """Heavy values that no setting changes. A site ships them, for `Context.computed`."""

    panels: str = parameter("", Words(label="panels to show, by name", control=False, most=300))
    knobs: str = parameter(
        "", Words(label="settings to draw beside the picture, or none", control=False, most=300)
    )

    def compute(self, context: Context) -> Shown:
        """The whole scene, or an `InputError` (`Unsuitable` to offer remedies).

        It need not compute a panel unless it `shows` it.
        """
        raise NotImplementedError

    @property
    def first_panels(self) -> str:
        """At most three, which a first visit opens on. Empty for all."""
        return ""

    @property
    def main_knobs(self) -> Sequence[str]:
        """The knobs of a link that names none."""
        return ()

    @property
    def glossary(self) -> Glossary:
        return COMMON

    def shows(self, *panels: str) -> bool:
        return not self._wanted or bool({*panels} & {*self._wanted})

    @property
    def _wanted(self) -> list[str]:
        return [] if self.panels == "all" else _names(self.panels or self.first_panels)

    def show(self, context: Context) -> Shown:
        """The scene as the link asks for it: its panels, with knobs and a glossary."""
        shown: Shown = context.computed(self.unpicked.link) or self.compute(context)
        wanted = [name for name in self._wanted if name != "buttons"]
        own = (p for p in named_panels(shown.scene.stage) if p.name == "buttons")
        buttons = "".join(p.html for p in own if isinstance(p, Text) and not self.knobs)
        scene, notices = picked(shown.scene, wanted), list(shown.notices)
        scene = replace(scene, buttons=buttons if wanted else "")
        if wanted and not {*wanted} & {*scene.picked}:
            shown = replace(self, panels="all").show(context)
            scene = shown.scene
        if unknown := [name for name in wanted if name not in scene.offered]:
            notices.append(_no_such("panel", unknown, scene.offered))

        choices = self.choices(context) if self.knobs or self.main_knobs else {}
        settings = {s.key: s for s in flatten(self) if s.key not in ("panels", "knobs")}
        keys = [key for key in _names(self.knobs) or self.main_knobs if key != "none"]
        knobs = [knob(settings[key], choices.get(key)) for key in keys if key in settings]
        if unknown := [key for key in keys if key not in settings]:
            real = [key for key, s in settings.items() if s.spec.control and knob(s, None)]
            notices.append(_no_such("knob", unknown, real))

        first = self.panels in ("", self.first_panels) and not self.knobs
        more = f' <a data-link="/read?article={self.explained_in}">Read how it works</a>'
        about = prose(self.about) + (more if self.explained_in else "") if first else ""
        scene = replace(scene, knobs=[*filter(None, knobs)], glossary=self.glossary, about=about)
        return replace(shown, scene=scene, notices=notices)

    @property
    def unpicked(self) -> Self:
        return replace(self, panels="", knobs="")

    @property
    def simply(self) -> Self:
        """As a first visit opens it."""
        return replace(self, panels=self.first_panels)

    @property
    def example(self) -> Self:
        """The page's own example, with the panels and knobs that this view has."""
        return with_own_learners(type(self)(panels=self.panels, knobs=self.knobs))

    def act(self, event: Event, context: Context) -> Go:
        """Answer an event from the scene. By default it sets the setting that it is named after."""
        return Go(self.changed({event.name: event.value}))

    def changed(self, changes: Changes) -> Self:
        """The view after a control was used. Override it where one setting resets another."""
        return with_changes(self, changes)

    def at(self, frame: int) -> Self:
        """The view with the frame written into it, on a page whose frames run through a setting."""
        return self

    @property
    def frame(self) -> int:
        """The frame that such a view's settings stand for, or 0."""
        return 0

    def after(self, before: Self, context: Context) -> Self:
        """The view with whatever pointed into the data of `before` pointing at the same here."""
        if self.first_panels != before.first_panels and self.panels == before.panels != "":
            return self.simply  # another picture has other panels
        return self

    @property
    def as_stream(self) -> Changes:
        """How another page would learn from what was made here, if it can."""
        return {}

    def check(self, context: Context) -> None:
        """Raise if the data cannot be loaded. The change that caused that is then taken back."""

    def choices(self, context: Context) -> Choices:
        """Lists to choose from that depend on the data. This must not raise."""
        return {}

    @property
    def frames_mean(self) -> str:
        """Any text that changes when the frames come to mean something else.

        The player then goes to the new scene's start. Through any other change it keeps its frame.
        """
        return ""

    @property
    def link(self) -> str:
        return f"/{self.address}?{to_query(to_params(self))}".removesuffix("?")


def _names(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _no_such(kind: str, unknown: Sequence[str], real: Sequence[str]) -> str:
    return (
        f"This page has no {kind} called “{unknown[0][:30]}”. It has {', '.join(real) or 'none'}."
    )


@dataclass(frozen=True, kw_only=True)
class StreamView(View):
    """A view of a stream. Subclasses give `stream` the default that makes their point."""

    stream: StreamSettings = group(StreamSettings())

    about_the_stream: ClassVar[bool] = False
    """Whether the stream's own controls are the page's main ones."""

    @property
    def uses_stream(self) -> bool:
        """False in a mode of the page that makes its own data."""
        return True

    def changed(self, changes: Changes) -> Self:
        return super().changed({**self.stream.resets(changes), **changes})

    def after(self, before: Self, context: Context) -> Self:
        stream = self.stream.after(before.stream, context)
        return replace(super().after(before, context), stream=stream)

    def check(self, context: Context) -> None:
        with suppress(NotFetched):  # the page itself offers the download
            self.stream.load(context)

    def choices(self, context: Context) -> Choices:
        return self.stream.choices(context)

    def with_stream(self, **changes: Any) -> Self:
        return replace(self, stream=replace(self.stream, **changes))
