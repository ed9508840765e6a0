"""What a host carries between the browser and a visit. `player/web/types.d.ts` is the other end."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from olviz.errors import InputError
from olviz.kit.view import Event
from olviz.player.encoding import encode
from olviz.player.picking import slimmed
from olviz.player.scene import Control, Scene

_MOST_EVENTS, _LONGEST_LINK = 500, 1_000_000


@dataclass(frozen=True)
class Request:
    """A link, and what has been done there since. The same request always gets the same reply."""

    link: str
    events: Sequence[Event] = ()
    has: str = ""
    """The digest of the scene on show, which need not be sent again."""
    download: str = ""
    """The name of a file to make, in place of a reply."""
    figure: bool = False
    """Whether it comes from a figure in an article, which leaves no trace in the visit."""

    @classmethod
    def read(cls, sent: Mapping[str, Any]) -> "Request":
        """It comes from a browser, so it is checked."""
        if "code" in sent:  # the static site's worker takes its own visitor's code before this
            raise InputError("This olviz runs no code that a page sends. Use olviz --learner FILE.")
        try:
            link, has, download = (sent.get(name, "") for name in ("link", "has", "download"))
            events = [Event(**event) for event in sent.get("events", ())]
            typed = (text for event in events for pair in event.fields.items() for text in pair)
            sound = all(isinstance(text, str) for text in (link, has, download, *typed))
        except (TypeError, AttributeError):
            sound = False
        if not sound or len(events) > _MOST_EVENTS or len(link) > _LONGEST_LINK:
            raise InputError("The page sent something that olviz does not understand. Reload it.")
        return cls(link, events, has, download, bool(sent.get("figure")))


@dataclass(frozen=True)
class Button:
    """A label, and the event that a click on it sends."""

    label: str
    event: Event


@dataclass(frozen=True)
class TabButton:
    label: str
    current: bool
    event: Event


@dataclass(frozen=True)
class StreamName:
    """What the page learns from, in plain text."""

    name: str
    transforms: Sequence[Button]
    """Each transform in force, with the event that removes it."""


@dataclass(frozen=True)
class Notice:
    text: str
    """Plain text."""
    alert: bool = False
    """Whether something was refused, and not only remarked on."""
    remedies: Sequence[Button] = ()
    cause: Event | None = None
    """What was refused. The notice stands beside the control that sent it."""


@dataclass(frozen=True, kw_only=True)
class Reply:
    page: str
    """The link, without the player's part."""
    place: Mapping[str, int] | None
    """Where the player must go, or None if it stays where it is."""
    trail: Sequence[str | None]
    """For each event, the link that it left behind in the history, if it changed the page."""
    title: str
    """The page's question."""
    menu: str
    tabs: Sequence[TabButton] = ()
    stream: StreamName | None = None
    scene: Scene | None
    controls: Sequence[Control] = ()
    notices: Sequence[Notice] = ()
    downloads: Sequence[tuple[str, str]] = field(default_factory=list)
    """Each file's name, and its label."""

    def as_json(self, has: str = "") -> str:
        scene = (
            encode(slimmed(self.scene, *(c.column for c in self.controls)))
            if self.scene
            else "null"
        )
        digest = hashlib.sha1(scene.encode(), usedforsecurity=False).hexdigest()
        rest = json.dumps(vars(self) | {"scene": None, "digest": digest}, default=vars)
        return rest if digest == has else f'{rest[:-1]},"scene":{scene}}}'
