"""What the settings of a stream and of a matrix share: a choice between examples and a file."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, ClassVar

from olviz.errors import InputError
from olviz.kit.cache import cached
from olviz.kit.context import Changes, Choices, Context, Prepared, Upload
from olviz.kit.link import texts
from olviz.parameters import Declared
from olviz.streams.reading import ReadOptions, Table, read_table


@dataclass(frozen=True, kw_only=True)
class Source(Declared):
    """A group of settings that picks some data: a built-in example, or a file.

    Its controls stand in the drawer that its name opens.
    """

    key: ClassVar[str]
    """The setting that picks among the examples. Its value "upload" picks the file."""

    if TYPE_CHECKING:  # a subclass declares these two, in the place where its links have them

        @property
        def file(self) -> str: ...

        @property
        def reading(self) -> Declared: ...

    @property
    def is_file(self) -> bool:
        return bool(getattr(self, self.key) == "upload")

    def name(self, context: Context) -> str:
        """A few words of plain text for the data."""
        raise NotImplementedError

    def transforms(self, context: Context) -> list[tuple[str, Changes]]:
        """Each transform in force: a few words, and the changes that remove it."""
        return []

    def check(self, context: Context) -> None:
        """Raise an `InputError` if the data cannot be loaded."""
        raise NotImplementedError

    def loads(self, context: Context) -> bool:
        try:
            self.check(context)
        except InputError:
            return False
        return True

    def choices(self, context: Context) -> Choices:
        """The examples, and the lists that depend on the data. This must not raise."""
        raise NotImplementedError

    def resets(self, changes: Changes) -> Changes:
        """The settings that go back to their defaults when these changes are made.

        How one file was read does not carry over, and a link names only the file that it shows.
        """
        left = changes.get(self.key, "upload") != "upload"
        if left or changes.get("file", self.file)[:16] != self.file[:16]:
            return {"file": "", **texts(type(self.reading)())}
        return {}


@contextmanager
def naming(upload: Upload) -> Iterator[None]:
    """Start any InputError in the block with the file's name, as another file may be on show."""
    try:
        yield
    except InputError as error:
        start = f"“{upload.name}”: "
        error.args = (start + str(error).removeprefix(start),)
        raise


def table_of(upload: Upload, options: ReadOptions) -> Table:
    """The file's cells, which choosing another target need not read again."""
    if isinstance(upload, Prepared) and not upload.data:
        raise InputError("This file's cells are not here.")
    return _table(upload, replace(options, target="", task="", missing="", kinds=""))


@cached
def _table(upload: Upload, options: ReadOptions) -> Table:
    with naming(upload):
        return read_table(upload.data, options)
