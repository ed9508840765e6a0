"""Which columns of its data a scene refers to, in slots, conditions and marks."""

import re
from collections.abc import Iterator
from dataclasses import fields
from functools import lru_cache
from typing import TYPE_CHECKING

from olviz.player.marks import Mark, Value

if TYPE_CHECKING:
    from olviz.player.scene import Panel, Scene

_ALWAYS_THERE = {"at", "step", "steps"}
_NAMING_FIELDS = ("when", "first", "until", "value")
"""Beside its coordinates, these fields of a mark name columns."""
_SLOT = re.compile("«([^«»:]+):?([^«»]*)»")
_CONDITION = re.compile('data-(?:when|lit)="(.*?)"')
_NUMBER_STYLES = re.compile(r"|\d+|int|%|\(\)|set|@\w+")


def check_columns(scene: "Scene") -> None:
    """Raise a `KeyError` if a slot, a condition or a mark names something that the scene lacks."""
    known = {*_ALWAYS_THERE, *scene.data, *(scene.steps.data if scene.steps else ())}
    known |= {f"words {name}" for name in scene.words}
    if missing := columns_used(scene) - known:
        raise KeyError(f"The scene refers to {sorted(missing)}, but has no such column.")


def columns_used(scene: "Scene") -> set[str]:
    """The names of the columns, and "words NAME" for each list of words."""
    texts = (scene.headline, scene.question, scene.buttons, scene.frames and scene.frames.caption)
    used = {name for text in texts for name in _in_markup(text or "")}
    return used | {name for panel in (scene.stage, *scene.more) for name in panel.columns_used}


def columns_in(panel: "Panel") -> Iterator[str]:
    """The same for one panel, and those inside it."""
    yield from _in_condition(panel.when)
    yield from _in_condition(getattr(panel, "cursor", ""))
    yield from _in_markup(getattr(panel, "title", ""))
    yield from _in_markup(getattr(panel, "html", ""))
    for scale in (getattr(panel, "x", None), getattr(panel, "y", None)):
        if scale:
            yield from _in_values(scale.low, scale.high)
    for mark in getattr(panel, "marks", ()):
        yield from _in_mark(mark)
    for inner in getattr(panel, "panels", ()):
        yield from inner.columns_used


def _in_mark(mark: Mark) -> Iterator[str]:
    for declared in fields(mark):
        value = getattr(mark, declared.name)
        if declared.name == "moves_from":
            yield from _in_values(*value)
        if not isinstance(value, str):
            continue
        if declared.type is Value or declared.name in _NAMING_FIELDS:
            yield from _in_condition(value)
        elif declared.name == "text":
            yield from _in_markup(value)


def _in_values(*values: Value) -> list[str]:
    return [name for value in values if isinstance(value, str) for name in _in_condition(value)]


def _in_condition(condition: str) -> list[str]:
    """
    >>> _in_condition("!step&case=1|2&w[0]")
    ['step', 'case', 'w']
    """
    return [re.split(r"[=\[]", term.lstrip("!"))[0] for term in condition.split("&") if term]


@lru_cache(maxsize=1_024)
def _in_markup(markup: str) -> frozenset[str]:
    """
    >>> sorted(_in_markup('<span data-when="low">«w[0]:@digits» «case:cases»</span>'))
    ['case', 'digits', 'low', 'w', 'words cases']
    """
    names = [name for text in _CONDITION.findall(markup) for name in _in_condition(text)]
    for reference, style in _SLOT.findall(markup):
        names += _in_condition(reference)
        if style.startswith("@"):
            names.append(style[1:])
        elif not _NUMBER_STYLES.fullmatch(style):
            names.append(f"words {style}")
    return frozenset(names)
