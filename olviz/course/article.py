"""An article as it is shown: markup, with links for figures. `article_file.py` reads one."""

from dataclasses import dataclass
from pathlib import PurePath

from olviz.kit.context import Upload


@dataclass(frozen=True)
class Link:
    """A link to a page of olviz, and the file and line that it is on."""

    link: str
    where: str


@dataclass(frozen=True, kw_only=True)
class Material:
    """What an article and a lesson have in common."""

    file: PurePath
    title: str
    """Plain text."""
    links: tuple[Link, ...] = ()
    """Those in its words."""
    problems: tuple[str, ...] = ()
    """Faults that do not keep it from opening, such as a missing picture."""
    data: tuple[Upload, ...] = ()
    """The data files in its folder that its links name."""

    @property
    def key(self) -> str:
        """Its name in links."""
        return self.file.stem


@dataclass(frozen=True, kw_only=True)
class Article(Material):
    html: str
    summary: str = ""
    """Plain text."""
    symbols: str = "regret"
    """The page whose glossary explains its symbols."""
    figures: tuple[Link, ...] = ()
