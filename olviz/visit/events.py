"""Where each event leads. These names are the visit's own, and any other goes to the view's `act`.

set        controls have changed the settings in `fields`, or the tab
factor     a factor was typed for feature number `index`
upload     the file that `value` names has arrived
page       the page at the address `value` was chosen from a menu
link       a button leads to the link `value`
lesson     "onward", "back", "leave", or the name of a lesson to begin
your_turn  the visitor wants to work out the next round
fetch      the player wants a frame that its scene does not hold

The browser answers `choose_file` by itself, with its dialog for choosing one.
"""

from dataclasses import replace

from olviz.errors import InputError
from olviz.kit.context import Changes, Context
from olviz.kit.fetched import DOWNLOAD, download
from olviz.kit.fields import Factors
from olviz.kit.link import flatten, texts
from olviz.kit.location import Location, link_to, open_link, opening
from olviz.kit.page import page_at
from olviz.kit.source import StreamSettings
from olviz.kit.view import Event, StreamView, View, source_of
from olviz.visit.files import Files
from olviz.visit.lessons import locate, turn
from olviz.visit.remembered import Remembered

ANYWHERE = ("page", "link", "lesson", "upload")
"""Events that keep their meaning though an earlier one has led to another page."""
CHANGES = ("set", "factor", "upload")
"""Events that only change settings."""


def place_for_file(location: Location) -> Location:
    """A file that is dropped on a picture which takes none opens on /data."""
    return location if source_of(location.view) else _leave(location, opening(page_at("data")))


def changes_asked(view: View, event: Event, files: Files, remembered: Remembered) -> Changes:
    """The settings that one of the CHANGES would change."""
    source = source_of(view)
    if event.name == "factor":
        return {
            setting.key: setting.spec.with_factor(setting.value, event.index, event.value.strip())
            for setting in flatten(view)
            if isinstance(setting.spec, Factors)
        }
    if source and event.name == "upload":
        return {**files.use(source, event.value), **event.fields}
    if source and (option := event.fields.get(source.key)):
        game = {"game": remembered.game} if option == "game" and remembered.game else {}
        return {**game, **event.fields, **files.chosen(source, option)}
    return event.fields


def follow(location: Location, event: Event, context: Context, remembered: Remembered) -> Location:
    """The location after an event. Its place is the very same object if the player need not move.

    The CHANGES arrive here as a "set".
    """
    if event.name == "fetch":
        return location
    if event.name == "lesson":
        return turn(location, event)
    if event.name == "page":
        return _leave(location, remembered.opening(page_at(event.value)))
    if event.name == "link":
        return _leave(location, locate(event.value)[0])
    if event.name == "your_turn":
        problem = open_link(link_to("practice", source=location.link))
        problem.show_in(context)  # if no problem can be made, the visitor stays here and reads why
        return _leave(location, problem)

    changes = dict(event.changes)
    if location.page.tab_key in changes:
        location = location.at_tab(changes.pop(location.page.tab_key))
    if event.name == "set" and "panels" in changes:
        location = replace(location, panels=changes.pop("panels"))
    if not changes:
        return location
    if event.name == "set":
        event = replace(event, fields={k: text for k, text in changes.items() if k != DOWNLOAD})

    old = location.view
    go = old.act(event, context)
    if isinstance(go, str):
        return _leave(location, locate(go)[0])
    if DOWNLOAD in changes and isinstance(go.view, StreamView):
        download(go.view.stream.dataset, context.progress)
    new = _fitted(go.view, old, location.tab.view, context)
    if go.frame or any(getattr(new, name) != getattr(old, name) for name in new.restart_when):
        location = location.placed(frame=go.frame, step=go.step)
    return replace(location, view=new)


def _leave(location: Location, there: Location) -> Location:
    """The switches last from page to page, unless a lesson had set them."""
    switches = ("present", "embed", *(() if location.lesson else ("guess", "deep")))
    return replace(
        there, place={key: location.place.get(key, 0) for key in switches} | {**there.place}
    )


def _fitted(new: View, old: View, usual: View, context: Context) -> View:
    """Refuse a change that loses the data, and fit the other settings to the new data."""
    source, before = source_of(new), source_of(old)
    if not (source and before) or source == before:
        return new
    if isinstance(new, StreamView) and isinstance(before, StreamSettings):
        source = new.stream.keeping_factors(before, context)
        new = replace(new, stream=source)
    try:
        source.check(context)
    except InputError:
        if (source.is_file and source.file != before.file) or before.loads(context):
            raise
        return new
    return _with_choices_kept(new, old, usual, context)


def _with_choices_kept(new: View, old: View, usual: View, context: Context) -> View:
    """A chosen feature stays chosen under a new number. A choice that is gone takes its default."""
    was, now, defaults = texts(old), texts(new), texts(usual)
    source, old_choices = source_of(new), old.choices(context)
    changes = {}
    for key, offered in new.choices(context).items():
        if key not in defaults or (source and key in texts(source)) or now[key] != was.get(key):
            continue
        name = old_choices.get(key, {}).get(now[key])
        renumbered = [value for value, words in offered.items() if words == name]
        if renumbered and now[key] not in renumbered:
            changes[key] = renumbered[0]
        elif now[key] not in offered and defaults[key] in offered:
            changes[key] = defaults[key]
    return new.changed(changes) if changes else new
