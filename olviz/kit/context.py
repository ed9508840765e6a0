"""What a view needs besides its link: the visitor's files, and a way to report progress."""

import hashlib
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias, TypeVar, cast

from olviz.errors import InputError
from olviz.kit.followed import FollowedFiles
from olviz.kit.own_code import OwnCode
from olviz.progress import Progress, silent
from olviz.streams.reading import ChoiceError

Changes: TypeAlias = Mapping[str, str]
"""New values for some of a link's parameters."""
Choices: TypeAlias = dict[str, Mapping[str, str]]
"""For some of a link's keys: the values worth offering, each with its name on screen.

A setting with nothing to offer has no control.
"""
R = TypeVar("R")
GET_THE_APP = "The olviz app can do that: install it as its README says, and run olviz."


class Unsuitable(ChoiceError):
    """A view cannot be shown as it is. Each choice is a label, and the changes that mend it."""

    def __init__(self, reason: str, choices: Iterable[tuple[str, Changes]] = ()) -> None:
        super().__init__(reason, ((label, dict(changes)) for label, changes in choices))


class MissingFile(InputError):
    """The visitor has not uploaded the file that a link names."""


@dataclass(frozen=True, eq=False)
class Upload:
    """A visitor's file. A link names it, and holds none of its content."""

    name: str
    data: bytes = field(repr=False)

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    @property
    def digest(self) -> str:
        return f"{self.fingerprint}:{self.name}"

    @property
    def short_hash(self) -> str:
        return self.fingerprint[:16]

    @property
    def reference(self) -> str:
        """How a link names the file: the start of its hash, then its name."""
        return f"{self.short_hash}:{self.name[-200:]}"

    def read(self, options: Hashable, how: Callable[[], R]) -> R:
        return how()

    def matches(self, reference: str) -> bool:
        """A file that was renamed is still the same file. An author may give just its name."""
        return reference.partition(":")[0] == self.short_hash or reference == self.name


def file_name(reference: str) -> str:
    """
    >>> file_name("0123456789abcdef:a.csv"), file_name("a.csv")
    ('a.csv', 'a.csv')
    """
    return reference.partition(":")[2] or reference


@dataclass(frozen=True, eq=False)
class Prepared(Upload):
    """A file that was read beforehand, for a host that cannot read one. It may lack its bytes."""

    known_as: str
    readings: dict[Hashable, Any] = field(repr=False)

    @cached_property
    def fingerprint(self) -> str:
        return self.known_as

    def read(self, options: Hashable, how: Callable[[], R]) -> R:
        if options not in self.readings:
            if not self.data:
                raise InputError(f"Here “{self.name}” cannot be read in another way. {GET_THE_APP}")
            self.readings[options] = how()
        return cast(R, self.readings[options])


@dataclass(frozen=True)
class Context:
    """What a view needs besides its settings."""

    uploads: tuple[Upload, ...] = ()
    frame: int = 1
    """The frame that the visitor wants. A scene that cannot hold all must hold this one."""
    progress: Progress = silent
    """Call it often in long work, on the calling thread: it raises if the inputs have changed."""
    computed: Callable[[str], Any] = lambda link: None
    """What a view with this link would compute, or its constant of this name, if it is ready."""
    panels: Sequence[str] = ()
    """The panels that the link names."""
    code: OwnCode = field(default_factory=FollowedFiles)
    """The learners and solvers that /write checks."""

    def asks_for(self, *panels: str) -> bool:
        """Whether one of these will be on show. A slow panel in `Scene.more` can wait till then."""
        return any(name in self.panels for name in (*panels, "all"))

    def upload(self, reference: str) -> Upload:
        """The file that a link names. No other data ever stands in for it."""
        for upload in self.uploads:
            if upload.matches(reference):
                return upload
        if not reference:
            raise MissingFile("This view needs a file of yours. Upload one.")
        raise MissingFile(
            f"This view was made from the file “{file_name(reference)}”, and a link does "
            "not carry the data. Upload that same file to see it."
        )
