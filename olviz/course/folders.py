"""The lessons, articles and data files on offer: the built-in ones, and those of a lecturer."""

import os
import pickle
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from olviz.course.material import Article, Lesson, Material
from olviz.course.text_file import TextFile
from olviz.errors import InputError
from olviz.kit.context import Upload
from olviz.player.markup import escape

BUILT_IN = Path(__file__).parent / "built_in"
FOLDERS = [BUILT_IN]
GIVEN_DATA: list[Upload] = []
"""The data files that the command line names."""
PREPARED = Path(__file__).with_name("course.pickle")
"""Only a site has this file. A browser has neither the typesetter nor YAML, and reads no folder."""
_SORTED_AS = {"descent": "1-s", "regret": "0"}
"""Files are listed by name, and these as if they had another."""


@dataclass(frozen=True)
class Course:
    """All that is in the folders. Lessons and articles go by their names in links."""

    lessons: dict[str, Lesson] = field(default_factory=dict)
    articles: dict[str, Article] = field(default_factory=dict)
    own: list[Material] = field(default_factory=list)
    """Those of them that are the lecturer's."""
    broken: dict[str, str] = field(default_factory=dict)
    """By a file's name, why it does not open. It keeps no other from opening."""
    problems: list[str] = field(default_factory=list)
    """Those reasons and every smaller fault, each with its file and line."""

    def why_broken(self, key: str) -> str:
        """Why the lesson or article with this name in links does not open, or nothing."""
        return "\n".join(why for name, why in self.broken.items() if Path(name).stem == key)


@dataclass(frozen=True)
class _Reading:
    """What came of reading a file."""

    source: TextFile
    material: Material | None
    error: str = ""


_READINGS: dict[str, _Reading] = {}


def add_folder(path: str) -> None:
    folder = Path(path).expanduser().resolve()
    if not _files(folder):
        raise InputError(
            f"There are no lessons in {path!r}. Give a folder with .toml or .md files in it."
        )
    FOLDERS.append(folder)


def read_course() -> Course:
    """The files as they now stand. One with a built-in one's name takes its place."""
    if PREPARED.exists():
        return _unpickled()
    course = Course()
    for folder in FOLDERS:
        for reading in map(_read, _files(folder)):
            material = reading.material
            course.problems.extend([*reading.error.splitlines(), *reading.source.problems])
            if reading.error:
                course.broken[reading.source.file.name] = reading.error
            if isinstance(material, Lesson):
                course.lessons[material.key] = material
            if isinstance(material, Article):
                course.articles[material.key] = material
            if material and folder != BUILT_IN:
                course.own.append(material)
    return course


def data_files() -> tuple[Upload, ...]:
    """The data files that every visitor may use.

    They are those that `--file`, or a link in a served lesson or article, names. Any other file in
    a course's folder, such as its marks, stays private. A site lends its own, already read.
    """
    readings = [_read(file) for folder in FOLDERS if folder != BUILT_IN for file in _files(folder)]
    named = [upload for one in readings if not one.error for upload in one.source.data]
    return tuple({upload.reference: upload for upload in (*GIVEN_DATA, *named)}.values())


def prepared() -> bytes:
    """The content of `PREPARED`, which holds no path on this computer and no data file."""
    course = read_course()
    return pickle.dumps(Course(course.lessons, course.articles), protocol=4)


@cache
def _unpickled() -> Course:
    course: Course = pickle.loads(PREPARED.read_bytes())
    return course


def _files(folder: Path) -> list[str]:
    """The paths of its TOML and Markdown files. Every answer asks, and `pathlib` is slow."""
    try:
        names = [entry.name for entry in os.scandir(folder) if entry.is_file()]
    except OSError:
        return []
    texts = [name for name in names if name.lower().endswith((".toml", ".md")) and name[0] != "."]
    stems = {name: name.rpartition(".")[0] for name in sorted(texts)}
    in_order = sorted(stems, key=lambda name: _SORTED_AS.get(stems[name], stems[name]))
    return [f"{folder}{os.sep}{name}" for name in in_order]


def _read(path: str) -> _Reading:
    """A file is read again once it, or a picture or data file that it names, has changed."""
    if path not in _READINGS or _READINGS[path].source.has_changed():
        _READINGS[path] = _read_afresh(TextFile(Path(path)))
    return _READINGS[path]


def _read_afresh(source: TextFile) -> _Reading:
    from olviz.course.article_file import read_article
    from olviz.course.lesson_file import read_lesson

    is_lesson = source.file.suffix.lower() == ".toml"
    try:
        return _Reading(source, read_lesson(source) if is_lesson else read_article(source))
    except InputError as error:
        notice = f'<div class="ol-notice" role="alert">{escape(str(error))}</div>'
        stand_in = Article(file=source.file.name, title=source.file.stem, html=notice)
        return _Reading(source, None if is_lesson else stand_in, str(error))
