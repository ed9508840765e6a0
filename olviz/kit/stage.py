"""From a view's whole scene to what a link asks for: its panels, its buttons and its knobs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from olviz.engine.trace import Trace
from olviz.kit.context import Context
from olviz.kit.controls import knob
from olviz.kit.link import flatten
from olviz.kit.view import Shown
from olviz.player.markup import button, link
from olviz.player.picking import picked
from olviz.player.scene import Control
from olviz.player.typeset import prose

if TYPE_CHECKING:
    from olviz.kit.location import Location


def staged(location: "Location", context: Context) -> Shown:
    page, view = location.page, location.view
    # Stored links may list "buttons" among their panels, to keep those beside knobs of their own.
    asked = [name for name in _names(location.panels) if name != "buttons"]
    shown: Shown = context.computed(location.picture_link) or view.compute(
        replace(context, panels=asked)
    )
    scene, notices = picked(shown.scene, asked), [*shown.notices]
    if unknown := [name for name in asked if name not in (*scene.offered, "all")]:
        notice = _no_such("panel", unknown, scene.offered)
        if unknown == asked:
            usual = staged(replace(location, panels=""), context)
            return replace(usual, notices=[*usual.notices, notice])
        notices.append(notice)

    bare = bool(location.knobs or location.place.get("embed"))
    if not (bare or location.lesson) and _offers_a_turn(location, shown):
        scene = replace(scene, buttons=scene.buttons + button("Your turn", "your_turn"))
    knobs, remarks = _knobs(location, context)
    read_on = link("Read how it works", f"/read?article={page.explained_in}")
    scene = replace(
        scene,
        buttons="" if bare and "buttons" not in _names(location.panels) else scene.buttons,
        knobs=knobs,
        glossary=view.glossary,
        about=f"{prose(page.about)} {read_on if page.explained_in else ''}".strip(),
    )
    return replace(shown, scene=scene, notices=[*notices, *remarks])


def runs_to_practise(location: "Location", shown: Shown) -> list[Trace]:
    """The runs on show whose learners the page's `your_turn` names, in that order.

    There are none if the picture's first run, which it is about, is of another learner.
    """
    traces = [run if isinstance(run, Trace) else run.trace for run in shown.runs]
    if traces and traces[0].learner.key not in location.page.your_turn:
        return []
    return [one for key in location.page.your_turn for one in traces if one.learner.key == key]


def _offers_a_turn(location: "Location", shown: Shown) -> bool:
    """Whether the picture steps through such a run, or has no run and so shows one update."""
    frames = shown.scene.frames
    if runs_to_practise(location, shown):
        return frames is not None and not frames.knob
    return bool(location.page.your_turn) and not shown.runs


def _knobs(location: "Location", context: Context) -> tuple[list[Control], list[str]]:
    """The knobs, and a notice if the link names one that does not exist."""
    page, tab, view = location.page, location.tab, location.view
    if location.knobs or location.place.get("embed"):
        keys = [key for key in _names(location.knobs) if key != "none"]
    else:
        own = tab.knobs if isinstance(tab.knobs, str) else tab.knobs(view)
        keys = [page.tab_key, *_names(own)] if tab.option else _names(own)
    settings = {setting.key: setting for setting in flatten(view)}
    choices = view.choices(context) if keys else {}
    knobs, unknown = [], []
    for key in keys:
        if key == page.tab_key:
            knobs.append(_tab_list(location))
        elif key not in settings:
            unknown.append(key)
        elif control := knob(settings[key], choices.get(key)):
            knobs.append(control)
    elsewhere = {setting.key for other in page.tabs for setting in flatten(other.view)}
    if not (unknown := [key for key in unknown if key not in elsewhere]):
        return knobs, []
    real = [
        key for key, setting in settings.items() if setting.spec.control and knob(setting, None)
    ]
    return knobs, [_no_such("knob", unknown, real)]


def _tab_list(location: "Location") -> Control:
    """The tabs that share this one's button or, if it shares it with none, all tabs."""
    page, tab = location.page, location.tab
    tabs = [other for other in page.tabs if other.label == tab.label or not tab.option]
    options = [(other.name, other.option or other.label) for other in tabs]
    return Control(kind="list", key=page.tab_key, label="show", value=tab.name, options=options)


def _names(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _no_such(kind: str, unknown: Sequence[str], real: Sequence[str]) -> str:
    return (
        f"This page has no {kind} called “{unknown[0][:30]}”. It has {', '.join(real) or 'none'}."
    )
