"""A control for each setting that a view declares. The main ones stay in sight."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from olviz.kit.context import Context
from olviz.kit.controls import control_for
from olviz.kit.fields import File
from olviz.kit.link import Setting, flatten, texts
from olviz.kit.view import Event, StreamView, View
from olviz.player.scene import Control
from olviz.visit.belongings import Belongings

_READING, _MORE, _STREAM = "How to read the file", "More settings", "Stream options"
_AT_HAND = ("rounds", "features", "rescale", "scatter")
"""What stays unfolded on a page that is about the stream."""


def controls(
    view: View, context: Context, mine: Belongings, elsewhere: Collection[str]
) -> list[Control]:
    """`elsewhere` are the settings that have a knob or buttons in the scene."""
    choices, found = view.choices(context), []
    for setting in flatten(view):
        if setting.active and setting.spec.control and setting.key not in elsewhere:
            offered = choices.get(setting.key)
            if offered:
                offered = mine.sources(view, setting.key, offered)
            if control := control_for(setting, offered, mine.source(view, setting)):
                drawer = "stream" if setting.path[:1] in (("stream",), ("source",)) else "settings"
                found.append(replace(control, drawer=drawer, fold=_fold(view, setting)))
            if isinstance(setting.spec, File) and isinstance(view, StreamView):
                found.append(_EDIT)
    found.sort(key=_order)
    return [*found, *_ways_back(view, mine)]


_EDIT = Control(kind="edit", key="edit", label="Edit the values", drawer="stream", fold=_STREAM)


def _order(control: Control) -> tuple[int, bool]:
    return ("", _READING, _MORE, _STREAM).index(control.fold), control.key in ("rounds", "features")


def _fold(view: View, setting: Setting) -> str:
    in_stream = setting.path[:1] == ("stream",)
    # A lineup's learners would each bring their own main parameters, which is too many.
    crowded = "." in setting.key and len(getattr(view, setting.path[0])) > 1
    if (setting.spec.main and not crowded) or (in_stream and setting.key == "target"):
        return ""
    if "reading" in setting.path:
        return _READING
    if in_stream and setting.key in _AT_HAND:
        return ""
    return _STREAM if in_stream else _MORE


def _ways_back(view: View, mine: Belongings) -> Iterator[Control]:
    """To the page's example, and from there to the visitor's own work."""
    example = view.example
    if isinstance(view, StreamView) and isinstance(example, StreamView):
        if view.uses_stream and view.stream != example.stream:
            event = Event(name="set", fields=texts(example.stream), page=view.address)
            label = "This page's example"
            yield Control(kind="button", key="example", label=label, event=event, drawer="stream")
    elif view.work and view != example:
        event = Event(name="link", value=example.link)
        yield Control(kind="button", key="example", label="This page's example", event=event)
    if work := mine.work_on(view):
        event = Event(name="link", value=work.link)
        yield Control(kind="button", key="work", label=f"Back to your {view.work}", event=event)
