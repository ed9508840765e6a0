"""Errors as a visitor reads them, with buttons for the ways on."""

import logging
from dataclasses import replace

from olviz.errors import InputError
from olviz.kit.context import GET_THE_APP, Changes, MissingFile
from olviz.kit.link import texts
from olviz.kit.location import Location
from olviz.kit.view import Event, StreamView, source_of
from olviz.parameters import Ambiguous
from olviz.streams.reading import ChoiceError
from olviz.visit.controls import setting_event
from olviz.visit.messages import Button, Notice


def explained(error: Exception, link: str) -> InputError:
    """An error that a visitor can read. A fault of our own goes to the log, and not to the page."""
    if isinstance(error, InputError):
        return error
    if isinstance(error, ModuleNotFoundError):
        needed = (error.name or "").partition(".")[0]
        return InputError(f"This needs the library {needed}, which is not here. {GET_THE_APP}")
    logging.getLogger("olviz").error("A fault at %s", link[:2_000], exc_info=error)
    return InputError(
        "olviz could not do that, through a fault of its own. Other settings may work. "
        "The server's log has the details."
    )


def refusal(location: Location, event: Event, tried: Changes, error: InputError) -> Notice:
    """An event was taken back. Each remedy tries it again, amended."""
    if isinstance(error, Ambiguous):
        remedies = [Button(text, _retyped(event, error.text, text)) for text in error.readings]
        return Notice(str(error), True, remedies, event)
    remedies = [
        Button(label, setting_event(location, {**tried, **more})) for label, more in _choices(error)
    ]
    return Notice(f"{error} Nothing was changed.", True, remedies, event)


def problem(location: Location, error: InputError) -> Notice:
    """The view cannot be shown at all."""
    choices, view, example = _choices(error), location.view, location.tab.view
    if isinstance(example, StreamView) and source_of(view) != example.stream:
        choices.append(("Use this page's own example", texts(example.stream)))
    remedies = [Button(label, setting_event(location, changes)) for label, changes in choices]
    if isinstance(error, MissingFile):
        remedies.insert(0, Button("Choose the file", Event(name="choose_file")))
    if not remedies and view != example:
        afresh = Location(location.page, location.tab, example).link
        remedies = [Button("Start this page afresh", Event(name="link", value=afresh))]
    return Notice(str(error), True, remedies)


def _choices(error: InputError) -> list[tuple[str, Changes]]:
    return list(error.choices) if isinstance(error, ChoiceError) else []


def _retyped(event: Event, old: str, new: str) -> Event:
    def amended(text: str) -> str:
        return new if text.strip().replace("−", "-") == old else text

    fields = {name: amended(text) for name, text in event.fields.items()}
    return replace(event, value=amended(event.value), fields=fields)
