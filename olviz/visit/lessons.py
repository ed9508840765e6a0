"""A visitor's way through a lesson."""

from dataclasses import replace

from olviz.course.stops import Stop, find_stop, stops
from olviz.errors import InputError
from olviz.kit.link import PLAYER_KEYS, split_link
from olviz.kit.location import Location, read_link
from olviz.kit.view import Event


def stop_of(location: Location) -> Stop | None:
    return find_stop(location.lesson, location.stop) if location.lesson else None


def locate(link: str) -> tuple[Location, list[str]]:
    """What a link shows, and its notices. One that names only a lesson's stop shows that stop."""
    location, notices = read_link(link)
    try:
        stop = stop_of(location)
    except InputError as error:
        return replace(location, lesson="", stop=""), [*notices, str(error)]
    if not stop:
        return replace(location, stop=""), notices
    short = set(split_link(link)[1]) <= {"lesson", "stop", *PLAYER_KEYS}
    renamed = location.stop not in ("", stop.name)  # the lesson was rewritten since
    if short or renamed:
        return _at_stop(location, stop), notices
    return replace(location, stop=stop.name), notices


def turn(location: Location, event: Event) -> Location:
    """Answer a "lesson" event. A step past the first stop or the last stays where it is."""
    if event.value not in ("onward", "back", "leave"):
        return _at_stop(location, find_stop(event.value, ""))
    if not (stop := stop_of(location)):  # a second press, after leaving the lesson
        return location
    if event.value == "leave":
        return replace(location.placed(guess=0, said=0), lesson="", stop="", panels="", knobs="")
    way = stops(stop.lesson)
    wanted = way.index(stop) + (1 if event.value == "onward" else -1)
    if not 0 <= wanted < len(way):
        return location
    return _at_stop(location, way[wanted]).placed(said=event.index)


def _at_stop(location: Location, stop: Stop) -> Location:
    """A lesson sets the player's place, but leaves presenter view as the lecturer has it."""
    there = replace(stop.opened, lesson=stop.lesson.key, stop=stop.name)
    return there.placed(present=location.place.get("present", 0))
