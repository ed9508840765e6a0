"""A visitor's files. They stay on offer wherever the visitor goes."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from olviz import memory
from olviz.course.folders import data_files
from olviz.kit.base_source import Source
from olviz.kit.context import Changes, Upload, file_name
from olviz.kit.link import texts

MOST_FILES = 20
_FILE = "file:"
"""How a list of sources names a file: this, and then the start of its hash."""


@dataclass
class _File:
    upload: Upload
    kept: memory.KeptFile
    readings: dict[type[Source], Changes] = field(default_factory=dict)
    """How it was last read, as a stream and as a matrix. Empty until it has been read at all."""


class Files:
    """The files that a visitor has uploaded, and those that the host lends to everyone."""

    def __init__(self, lent: tuple[Upload, ...] = ()) -> None:
        self._lent = lent
        self._own: dict[str, _File] = {}
        self._losses: list[str] = []

    @property
    def lent(self) -> tuple[Upload, ...]:
        """The host's files, and the course's as they now stand."""
        return (*self._lent, *data_files())

    @property
    def uploaded(self) -> tuple[Upload, ...]:
        return tuple(file.upload for file in list(self._own.values()))

    @property
    def all(self) -> tuple[Upload, ...]:
        return (*self.lent, *self.uploaded)

    def add(self, upload: Upload) -> None:
        """Keep a file. One that they have brought before keeps the way that it was read."""
        key = upload.short_hash
        if file := self._own.pop(key, None):
            self._own[key] = replace(file, upload=upload)
            return
        kept = memory.keep(
            len(upload.data), upload.name, lambda: self._lose(key, "the server needed the memory")
        )
        self._own[key] = _File(upload, kept)
        for old in list(self._own)[:-MOST_FILES]:
            self._lose(old, f"a visitor can have {MOST_FILES} files at once")

    def lose_all(self, reason: str) -> None:
        for key in list(self._own):
            self._lose(key, reason)

    def _lose(self, key: str, reason: str) -> None:
        if file := self._own.pop(key, None):
            file.kept.release()
            self._losses.append(
                f"Your file “{file.upload.name}” had to go, since {reason}. "
                "Upload it again to use it."
            )

    def take_notices(self) -> list[str]:
        """A notice for each file that has had to go since this was last asked."""
        notices, self._losses = self._losses, []
        return notices

    def note_reading(self, source: Source) -> None:
        """Remember how the file on show is read. Its data has loaded."""
        if source.is_file and (file := self._own.get(self._hash_of(source.file))):
            file.readings[type(source)] = texts(source.reading)
            file.kept.touch()

    def use(self, source: Source, reference: str) -> Changes:
        """The changes that bring a file onto a page, read as it was before."""
        file = self._own.get(self._hash_of(reference))
        before = file.readings.get(type(source), {}) if file else {}
        named = (upload.reference for upload in reversed(self.all) if upload.matches(reference))
        return {**before, source.key: "upload", "file": next(named, reference)}

    def options(self, source: Source, built_in: Mapping[str, str]) -> dict[str, str]:
        """A page's list of sources, with the files at its end."""
        offered = {value: name for value, name in built_in.items() if value != "upload"}
        offered |= {_FILE + lent.short_hash: lent.name for lent in self.lent}
        seen = Counter[str]()
        for key, file in list(self._own.items()):
            if file.readings or file.upload.matches(source.file):
                name = file.upload.name
                seen[name] += 1
                offered[_FILE + key] = f"{name} ({seen[name]})" if seen[name] > 1 else name
        if source.is_file:
            name = file_name(source.file) or "Your file"
            offered.setdefault(self.option_of(source), f"{name} (not uploaded)")
        return offered

    def option_of(self, source: Source) -> str:
        """The entry of that list which stands for the source."""
        return _FILE + self._hash_of(source.file) if source.is_file else texts(source)[source.key]

    def chosen(self, source: Source, option: str) -> Changes:
        """The changes that an entry of that list stands for."""
        if option.startswith(_FILE):
            return self.use(source, option.removeprefix(_FILE))
        return {source.key: option}

    def _hash_of(self, reference: str) -> str:
        found = (upload.short_hash for upload in self.all if upload.matches(reference))
        return next(found, reference[:16])
