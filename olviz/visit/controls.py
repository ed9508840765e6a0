"""What a visitor can turn and press around the scene: the drawers, the tabs, the stream's name."""

import re
from collections.abc import Iterator
from dataclasses import replace

from olviz.kit.context import Changes, Context
from olviz.kit.controls import control_for
from olviz.kit.fields import with_own_learners
from olviz.kit.link import Setting, flatten, texts
from olviz.kit.location import Location
from olviz.kit.view import Event, StreamView, View, source_of
from olviz.player.scene import Control, Scene
from olviz.visit.files import Files
from olviz.visit.messages import Button, StreamName, TabButton
from olviz.visit.remembered import Remembered

_READING, _MORE, _STREAM = "How to read the file", "More settings", "Stream options"
_AT_HAND = ("target", "rescale", "scatter", "rounds", "features")
"""The stream's settings that no fold hides, in order, after the choice of source."""
_EDIT = Control(kind="edit", key="edit", label="Edit the values", drawer="stream", fold=_STREAM)


def setting_event(location: Location, changes: Changes) -> Event:
    return Event(name="set", fields=changes, page=location.page.address)


def tab_buttons(location: Location) -> list[TabButton]:
    """A link that names its knobs, as a lesson's does, shows one picture and no tabs."""
    page, current = location.page, location.tab
    if location.knobs or location.lesson or location.place.get("embed"):
        return []
    names: dict[str, str] = {}
    for tab in page.tabs:
        if tab.label not in names or tab is current:
            names[tab.label] = tab.name
    buttons = [
        TabButton(label, label == current.label, setting_event(location, {page.tab_key: name}))
        for label, name in names.items()
    ]
    return buttons if len(buttons) > 1 else []


def stream_name(location: Location, context: Context) -> StreamName | None:
    if not (source := source_of(location.view)):
        return None
    transforms = [
        Button(words, setting_event(location, removal))
        for words, removal in source.transforms(context)
    ]
    return StreamName(source.name(context), transforms)


def controls(
    location: Location, scene: Scene | None, context: Context, files: Files, remembered: Remembered
) -> list[Control]:
    """A control for each setting that has neither a knob nor a set of buttons in the scene."""
    view, source = location.view, source_of(location.view)
    choices, elsewhere, found = view.choices(context), _in_the_scene(scene), []
    for setting in flatten(view):
        if not (setting.active and setting.spec.control) or setting.key in elsewhere:
            continue
        offered, value = choices.get(setting.key), setting.text
        if source and setting.key == source.key:
            game = {"game": "Your game against the bound"}
            game = game if remembered.game and isinstance(view, StreamView) else {}
            offered = files.options(source, {**(offered or {}), **game})
            value = files.option_of(source)
        if control := control_for(setting, offered, value):
            of_source = bool(setting.path) and getattr(view, setting.path[0]) is source
            drawer = "stream" if of_source else "settings"
            found.append(replace(control, drawer=drawer, fold=_fold(view, setting, of_source)))
    found += [_EDIT] if isinstance(view, StreamView) else []
    return [*sorted(found, key=_order), *_ways_back(location, remembered)]


def _in_the_scene(scene: Scene | None) -> set[str]:
    if not scene:
        return set()
    pressed = re.findall(r'data-action="(\w+)" value="[^"]*" aria-pressed', scene.buttons)
    return {*pressed, *(knob.key for knob in scene.knobs)}


def _fold(view: View, setting: Setting, of_source: bool) -> str:
    # Several learners would each bring their own main parameters, which is too many.
    crowded = "." in setting.key and len(getattr(view, setting.path[0])) > 1
    if (setting.spec.main and not crowded) or (of_source and setting.key in _AT_HAND):
        return ""
    if "reading" in setting.path:
        return _READING
    return _STREAM if of_source else _MORE


def _order(control: Control) -> tuple[int, int]:
    place = _AT_HAND.index(control.key) if control.key in _AT_HAND else -1
    return ("", _READING, _MORE, _STREAM).index(control.fold), place


def _ways_back(location: Location, remembered: Remembered) -> Iterator[Control]:
    """To the page's example, and from there to the visitor's own work."""
    view, example = location.view, with_own_learners(location.tab.view)
    back = Control(kind="button", key="example", label="This page's example")
    if isinstance(view, StreamView) and isinstance(example, StreamView):
        if view.stream != example.stream:
            event = setting_event(location, texts(example.stream))
            yield replace(back, event=event, drawer="stream")
    elif location.page.work and view != example:
        yield replace(back, event=Event(name="link", value=replace(location, view=example).entry))
    if work := remembered.work_on(location):
        label, event = f"Back to your {location.page.work}", Event(name="link", value=work.entry)
        yield Control(kind="button", key="work", label=label, event=event)
