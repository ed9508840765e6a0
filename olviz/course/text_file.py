"""A lecturer's text file while it is read: its text, the files that it names, and its problems."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from olviz.errors import InputError
from olviz.kit.context import Upload

MOST_BYTES = 200_000


@contextmanager
def errors_at(where: str) -> Iterator[None]:
    """Put `where` before the message of an `InputError`."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from error


def version_of(file: Path) -> tuple[int, int] | None:
    """Something that changes when the file is edited, made or removed."""
    try:
        status = file.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size


class TextFile:
    """A lesson's or an article's file, and what is collected while it is read."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.problems: list[str] = []
        """Faults that do not keep the file from opening, each with its line."""
        self.data: list[Upload] = []
        """The data files in its folder that its links name."""
        self.picture_bytes = 0
        self._versions = {file: version_of(file)}
        """Its own, and those of the files that it names, whether or not they exist."""

    def has_changed(self) -> bool:
        return any(version_of(file) != version for file, version in self._versions.items())

    def text(self) -> str:
        """The file's text, or an `InputError` that says why it has none."""
        try:
            if self.file.stat().st_size > MOST_BYTES:
                raise InputError(
                    f"{self.where(1)}: A lesson or an article can have at most "
                    f"{MOST_BYTES:,} bytes."
                )
            return self.file.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise InputError(
                f"{self.where(line)}: It is not UTF-8 text. Save it with the encoding UTF-8."
            ) from error
        except OSError as error:
            raise InputError(f"{self.file.name}: It cannot be read ({error.strerror}).") from error

    def where(self, line: int) -> str:
        return f"{self.file.name}, line {line}"

    def report(self, line: int, problem: object) -> None:
        self.problems.append(f"{self.where(line)}: {problem}")

    def beside(self, name: str) -> Path:
        """The file that a name stands for. It must be in this file's folder, or below it."""
        folder = self.file.parent.resolve()
        named = folder / name.lstrip("/")
        self._versions[named] = version_of(named)
        if not self._versions[named] or not named.is_file():
            raise InputError(f"There is no file “{name}” in the course's folder.")
        if not named.resolve().is_relative_to(folder):  # which follows symbolic links
            raise InputError(f"“{name}” is outside the course's folder, so it is not served.")
        return named.resolve()
