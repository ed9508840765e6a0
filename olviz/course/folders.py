"""The lessons, articles and data files on offer: the built-in ones, and those of a lecturer."""

import pickle
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path, PurePosixPath
from typing import TypeVar

from olviz.course.article import Article, Material
from olviz.course.lesson import Lesson
from olviz.course.text_file import TextFile, version_of
from olviz.errors import InputError
from olviz.kit.context import Upload
from olviz.player.markup import escape

M = TypeVar("M", bound=Material)

BUILT_IN = Path(__file__).parent / "built_in"
FOLDERS = [BUILT_IN]
GIVEN_DATA: list[Upload] = []
"""The data files that the command line names."""
PREPARED = Path(__file__).with_name("course.pickle")
"""Only a site has this file. A browser has neither the typesetter nor YAML, and reads no folder."""
_PLACES = {"descent": "1-s", "regret": "0"}
"""Files are listed by name, and these as if they had another."""


@dataclass(frozen=True)
class Course:
    lessons: dict[str, Lesson] = field(default_factory=dict)
    articles: dict[str, Article] = field(default_factory=dict)
    broken: dict[str, str] = field(default_factory=dict)
    """By a file's name, why it does not open. It keeps no other from opening."""
    problems: list[str] = field(default_factory=list)
    """Those reasons and every smaller fault, each with its file and line."""

    @property
    def own(self) -> list[Material]:
        """The lecturer's."""
        materials: list[Material] = [*self.lessons.values(), *self.articles.values()]
        return [one for one in materials if one.file.parent != BUILT_IN]

    def why_broken(self, key: str) -> str:
        """Why the lesson or article with this name in links does not open, or nothing."""
        return "\n".join(why for name, why in self.broken.items() if Path(name).stem == key)


@dataclass(frozen=True)
class _Reading:
    """What came of reading a file, and the versions of the files that went into it."""

    material: Material | None
    error: str
    problems: list[str]
    versions: dict[Path, object]


_READINGS: dict[Path, _Reading] = {}


def add_folder(path: str) -> None:
    folder = Path(path).expanduser().resolve()
    if not _files(folder):
        raise InputError(
            f"There are no lessons in {path!r}. Give a folder with .toml or .md files in it."
        )
    FOLDERS.append(folder)


def read_course() -> Course:
    """All on offer, as the files now stand. One with a built-in one's name takes its place."""
    if PREPARED.exists():
        return _unpickled()
    found = Course()
    for file in (file for folder in FOLDERS for file in _files(folder)):
        reading = _read(file)
        found.problems.extend([*reading.error.splitlines(), *reading.problems])
        if reading.error:
            found.broken[file.name] = reading.error
        if isinstance(reading.material, Lesson):
            found.lessons[file.stem] = reading.material
        elif isinstance(reading.material, Article):
            found.articles[file.stem] = reading.material
    return found


def data_files() -> tuple[Upload, ...]:
    """The data files that every visitor may use.

    They are those that `--file`, or a link in a served lesson or article, names. Any other file in
    a course's folder, such as its marks, stays private. A site lends its own, already read.
    """
    own = read_course().own if set(FOLDERS) - {BUILT_IN} else []  # a plain start reads no lesson
    named = (upload for material in own for upload in material.data)
    return tuple({upload.reference: upload for upload in (*GIVEN_DATA, *named)}.values())


def prepared() -> bytes:
    """The content of `PREPARED`, which holds no path on this computer and no data file."""

    def portable(materials: dict[str, M]) -> dict[str, M]:
        return {
            key: replace(one, file=PurePosixPath(one.file.name), data=())
            for key, one in materials.items()
        }

    found = read_course()
    return pickle.dumps(Course(portable(found.lessons), portable(found.articles)), protocol=4)


@cache
def _unpickled() -> Course:
    found: Course = pickle.loads(PREPARED.read_bytes())
    return found


def _files(folder: Path) -> list[Path]:
    files = sorted(folder.glob("[!.]*"), key=lambda file: _PLACES.get(file.stem, file.stem))
    return [file for file in files if file.suffix.lower() in (".toml", ".md") and file.is_file()]


def _read(file: Path) -> _Reading:
    """A file is read again once it, or a picture or data file that it names, has changed."""
    from olviz.course.article_file import read_article
    from olviz.course.lesson_file import read_lesson

    last = _READINGS.get(file)
    if last and all(version_of(path) == version for path, version in last.versions.items()):
        return last
    source, version, is_lesson = TextFile(file), version_of(file), file.suffix.lower() == ".toml"
    try:
        material, error = read_lesson(source) if is_lesson else read_article(source), ""
    except InputError as reason:
        error = str(reason)
        notice = f'<div class="ol-notice" role="alert">{escape(error)}</div>'
        material = None if is_lesson else Article(file=file, title=file.stem, html=notice)
    versions: dict[Path, object] = {path: version_of(path) for path in source.named}
    _READINGS[file] = _Reading(material, error, source.problems, versions | {file: version})
    return _READINGS[file]
