"""Where each event leads. These names are the visit's own, and any other goes to the page's `act`.

set      controls have changed the settings in `fields`
factor   a factor was typed for feature number `index`
upload   the file that `value` names has arrived
page     the page at the address `value` was chosen from a menu
link     a button leads to the link `value`
lesson   "onward", "back", "leave", or the name of a lesson to begin
fetch    the player wants a frame that its scene does not hold
"""

from dataclasses import replace

from olviz.course.stops import find_stop, stops
from olviz.errors import InputError
from olviz.kit.context import Changes, Context
from olviz.kit.directory import view_type
from olviz.kit.fetched import DOWNLOAD, download
from olviz.kit.fields import Factors
from olviz.kit.link import flatten, texts, to_params
from olviz.kit.view import Event, Go, StreamView, View
from olviz.visit.belongings import Belongings
from olviz.visit.spot import Spot, open_spot

ANYWHERE = ("page", "link", "lesson", "upload")
"""Events that keep their meaning though an earlier one has led to another page."""


def changes_asked(view: View, event: Event, mine: Belongings) -> Changes:
    """The settings that a control's event would change."""
    if event.name == "set":
        return mine.spelled_out(view, event.fields)
    if event.name == "upload":
        return {**mine.use(view, event.value), **event.fields}
    if event.name == "factor":
        return {
            setting.key: setting.spec.with_factor(setting.value, event.index, event.value.strip())
            for setting in flatten(view)
            if isinstance(setting.spec, Factors)
        }
    return {}


def follow(spot: Spot, event: Event, changes: Changes, context: Context, mine: Belongings) -> Spot:
    """The spot after an event. Its place is the very same object if the player need not move."""
    if event.name == "fetch":
        return spot
    if event.name == "lesson":
        return _turn(spot, event)
    if event.name == "page":
        return _leave(spot, mine.page(view_type(event.value)))
    if event.name == "link":
        there = open_spot(event.value)[0]
        return replace(_leave(spot, there.view).placed(**there.place), stop=there.stop)
    if event.name in ("set", "factor", "upload"):
        go = _set(spot.view, changes, event, context)
    else:
        go = spot.view.act(event, context)
    if type(go.view) is not type(spot.view):
        return _leave(spot, go.view.simply if spot.view.panels else go.view).placed(
            frame=go.frame, step=go.step
        )

    view = _fitted(go.view.after(spot.view, context), spot.view, context)
    if go.frame or view.frames_mean != spot.view.frames_mean:
        spot = spot.placed(frame=go.frame, step=go.step)
    return replace(spot, view=view)


def _set(view: View, changes: Changes, event: Event, context: Context) -> Go:
    new = view.at(event.frame).changed({k: text for k, text in changes.items() if k != DOWNLOAD})
    if DOWNLOAD in changes and isinstance(new, StreamView):
        download(new.stream.dataset, context.progress)
    return Go(new, new.frame, event.step if new.frame else 0)


def _leave(spot: Spot, view: View) -> Spot:
    """Another page starts at its beginning. The switches last, unless a lesson had set them."""
    switches = ("present", "embed") if spot.stop else ("present", "embed", "guess", "deep")
    return Spot(view, {key: spot.place.get(key, 0) for key in switches})


def _turn(spot: Spot, event: Event) -> Spot:
    if event.value not in ("onward", "back", "leave"):
        return spot.at_stop(find_stop(event.value, ""))
    if not spot.stop:  # a second press, after the lesson's end
        return spot
    if event.value == "leave":
        return replace(spot.placed(guess=0, said=0), stop=None, view=replace(spot.view, knobs=""))
    way = stops(spot.stop.lesson)
    wanted = way.index(spot.stop) + (1 if event.value == "onward" else -1)
    return spot.at_stop(way[wanted]).placed(said=event.index) if 0 <= wanted < len(way) else spot


def _fitted(new: View, old: View, context: Context) -> View:
    """Refuse a change that loses the data, and let go of choices that the new data lacks."""
    try:
        new.check(context)
    except InputError:
        if to_params(old).get("file") != to_params(new).get("file") or _loads(old, context):
            raise
        return new
    if not (isinstance(new, StreamView) and isinstance(old, StreamView)):
        return new
    if new.stream == old.stream:
        return new
    before, now, usual = texts(old), texts(new), texts(type(new)())
    lapsed = {
        key: usual[key]
        for key, offered in new.choices(context).items()
        if key not in texts(new.stream) and usual.get(key) in offered
        if now[key] == before.get(key) and now[key] not in offered
    }
    return new.changed(lapsed) if lapsed else new


def _loads(view: View, context: Context) -> bool:
    try:
        view.check(context)
    except InputError:
        return False
    return True
