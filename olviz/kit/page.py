"""A page: a question, and the pictures that answer it. Each file in `pages/` defines one."""

import runpy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from olviz.errors import InputError
from olviz.kit.page_files import page_files
from olviz.kit.view import View


@dataclass(frozen=True)
class Tab:
    """A picture on a page."""

    label: str
    view: View
    """The picture, with the settings that it opens on."""
    name: str = ""
    """What a link calls it. The only tab of a page needs no name."""
    knobs: str | Callable[[Any], str] = ""
    """The settings to draw under the picture, with commas between, or a function of the view."""
    option: str = ""
    """Tabs with the same label share one button. A list then offers each by these words."""


@dataclass(frozen=True, kw_only=True)
class Page:
    """A page of the app. Its file's name gives its address, and its docstring the question."""

    menu: str
    """Its short name in the menu."""
    tabs: Sequence[Tab]
    section: str = ""
    """Its group in the menu."""
    tab_key: str = "tab"
    """The link parameter that picks a tab."""
    same_frames: bool = False
    """Whether its tabs step through the same frames, so that the player keeps its place."""
    about: str = ""
    """Two sentences of markup for a newcomer, with LaTeX between $ signs."""
    explained_in: str = ""
    """The article that explains it."""
    your_turn: Sequence[str] = ()
    """The keys of the learners whose next round a visitor can work out, after "Your turn"."""
    work: str = ""
    """What a visitor makes here, such as a "game". It is then kept for their return."""
    chooses_stream: bool = False
    """Whether even a generator's dials, when turned here, follow the visitor to other pages."""
    precomputed: bool = False
    """Whether its tabs make so many runs that a site should ship their scenes ready-made."""
    constants: Mapping[str, Callable[[], Any]] = field(default_factory=dict)
    """Slow values that no setting changes. A site ships them too: see `Context.computed`."""

    # `page_at` fills these in.
    address: str = ""
    question: str = ""

    def tab(self, name: str) -> Tab:
        """The tab with this name, in any letter case. An empty name is the first tab."""
        for tab in self.tabs:
            if name.strip().lower() in ("", tab.name):
                return tab
        names = ", ".join(tab.name for tab in self.tabs)
        raise InputError(f"{self.tab_key} must be one of {names}, not {name[:40]!r}.")


@cache
def page_at(address: str) -> Page:
    """The page with this address. Its file is run when it is first asked for."""
    if address not in page_files():
        known = ", ".join(f"/{known}" for known in page_files())
        raise InputError(f"There is no page /{address[:40]}. The pages are {known}.")
    names = runpy.run_path(str(page_files()[address]))
    page: Page = names["page"]
    return replace(page, address=address, question=names["__doc__"].strip())


def all_pages() -> list[Page]:
    """Every page, in the order of the menu."""
    return [page_at(address) for address in page_files()]
