"""A location: all that a link says. Links are read into one, and written from one."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from olviz.errors import InputError
from olviz.kit.context import Changes, Context, Upload
from olviz.kit.fields import Lineup, with_mentioned_learners, with_own_learners
from olviz.kit.link import (
    PLAYER_KEYS,
    Problem,
    read_params,
    split_link,
    texts,
    to_params,
    to_query,
    unknown_keys,
)
from olviz.kit.moved_links import moved
from olviz.kit.page import Page, Tab, page_at
from olviz.kit.stage import staged
from olviz.kit.view import Shown, View

_OWN_KEYS = ("panels", "knobs", "lesson", "stop")
_LONGEST_VALUE = 300


@dataclass(frozen=True)
class Location:
    """A tab of a page, with its settings and the player's place in it."""

    page: Page
    tab: Tab
    view: View
    other_tabs: Changes = field(default_factory=dict)
    """Settings that only the page's other tabs have. They wait in the link for the way back."""
    panels: str = ""
    """The panels to show in place of the tab's own, or "all"."""
    knobs: str = ""
    """The settings to draw in place of the tab's own knobs, or "none"."""
    lesson: str = ""
    stop: str = ""
    place: Mapping[str, int] = field(default_factory=dict)
    """The player's part of the link: the frame, the step and the switches."""

    @property
    def params(self) -> dict[str, str]:
        """The link's parameters, without the player's."""
        own = {self.page.tab_key: self.tab.name} | {key: getattr(self, key) for key in _OWN_KEYS}
        settings = {**self.other_tabs, **to_params(self.view, self.tab.view)}
        return settings | {key: text for key, text in own.items() if text}

    @property
    def entry(self) -> str:
        """The link without the player's part. Each change of it is an entry in the history."""
        return f"/{self.page.address}?{to_query(self.params)}"

    @property
    def link(self) -> str:
        place = {key: self.place[key] for key in PLAYER_KEYS if self.place.get(key)}
        return f"/{self.page.address}?{to_query(self.params | place)}".removesuffix("?")

    @property
    def picture_link(self) -> str:
        """A link that holds only what the numbers depend on."""
        return Location(self.page, self.tab, self.view).link

    def __reduce__(self) -> tuple[Any, ...]:
        """It is pickled as its link, since a page's file is no module that pickle could import."""
        return open_link, (self.link,)

    def placed(self, **place: int) -> Self:
        return replace(self, place={**self.place, **place})

    def at_tab(self, name: str) -> Self:
        """Another tab of the page. Whatever the visitor has changed comes along."""
        tab = self.page.tab(name)
        usual = texts(with_own_learners(self.tab.view))
        changed = {key: text for key, text in texts(self.view).items() if text != usual.get(key)}
        params = {**self.other_tabs, **changed}
        view = read_params(with_own_learners(tab.view), params)[0]
        left = _for_other_tabs(view, params)
        there = replace(self, tab=tab, view=view, other_tabs=left, panels="", knobs="")
        return there if self.page.same_frames else there.placed(frame=0, step=0)

    def show(self, *uploads: Upload) -> Shown:
        """The scene as the link asks for it, with its panels, knobs and glossary."""
        return self.show_in(Context(uploads))

    def show_in(self, context: Context) -> Shown:
        return staged(self, replace(context, frame=max(self.place.get("frame", 1), 1)))


def opening(page: Page) -> Location:
    """What a page's bare address shows. The learners of `olviz --learner` are in it."""
    return Location(page, page.tabs[0], with_own_learners(page.tabs[0].view))


def read_link(link: str) -> tuple[Location, list[str]]:
    """A visitor's link, and a notice for each part of it that could not be used."""
    location, problems = _read(link, own_learners=True)
    return location, [f"{problem.in_a_link} {problem.remedy}".strip() for problem in problems]


def open_link(link: str, *, own_learners: bool = False) -> Location:
    """A link with nobody there to read a notice, so a part that cannot be used is an error."""
    location, problems = _read(link, own_learners)
    if problems:
        raise InputError(" ".join(problem.in_a_link for problem in problems))
    return location


def link_to(address: str, tab: str = "", *, frame: int = 0, step: int = 0, **settings: Any) -> str:
    """The way to another picture. `settings` are fields of its view.

    >>> link_to("read", article="nnpa")
    '/read?article=nnpa'
    """
    page = page_at(address)
    found = page.tab(tab)
    view = replace(found.view, **settings)
    return Location(page, found, view).placed(frame=frame, step=step).link


def _read(link: str, own_learners: bool) -> tuple[Location, list[Problem]]:
    address, params = moved(*split_link(link))
    page = page_at(address)
    own = {key: params.pop(key, "")[:_LONGEST_VALUE] for key in _OWN_KEYS}
    place, problems = _read_place(params)
    params = {key: text for key, text in params.items() if key not in PLAYER_KEYS}
    try:
        tab = page.tab(params.pop(page.tab_key, "") if len(page.tabs) > 1 else "")
    except InputError as error:
        tab = page.tabs[0]
        problems.append(Problem(error, f"The link's {error}", f"Using {tab.name} instead."))

    base = with_own_learners(tab.view) if own_learners else tab.view
    mentioned = [*params, *own["knobs"].split(","), params.get("focus", "") + "."]
    view, refused = read_params(with_mentioned_learners(base, mentioned), params)
    unknown = unknown_keys(view, params)
    for other in page.tabs:
        if unknown:
            unknown = unknown_keys(read_params(other.view, params)[0], unknown)
    if unknown:
        refused.append(Problem.of_unknown(unknown))
    other_tabs = {k: text for k, text in _for_other_tabs(view, params).items() if k not in unknown}
    return Location(page, tab, view, other_tabs, **own, place=place), [*refused, *problems]


def _for_other_tabs(view: View, params: Changes) -> Changes:
    """The parameters that the view lacks. Those of a learner go when it leaves the view's list."""
    lists_learners = any(isinstance(spec, Lineup) for spec in view.specs().values())
    keys = unknown_keys(view, params)
    return {key: params[key] for key in keys if not (lists_learners and "." in key)}


def _read_place(params: Mapping[str, str]) -> tuple[dict[str, int], list[Problem]]:
    """
    >>> _read_place({"frame": "12", "guess": "True", "C": "1"})
    ({'frame': 12, 'guess': 1}, [])
    """
    place, problems = {}, []
    for key in PLAYER_KEYS:
        if (text := params.get(key)) is None:
            continue
        place[key] = int(text[:12]) if text.isdecimal() else int(text.lower() == "true")
        if key in ("frame", "step") and not text.isdecimal():
            words = f"{key} must be a whole number, not {text[:40]!r}."
            problems.append(Problem(InputError(words), words))
    return place, problems
