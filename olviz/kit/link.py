"""Typed settings to the parameters of a link, and back.

A link spells out every setting that has an effect, so that it means the same after a default has
changed. A value that is not allowed falls back to the default, with a notice.
"""

import reprlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, TypeVar
from urllib.parse import parse_qsl, urlencode, urlsplit

from olviz.errors import InputError
from olviz.kit.addresses import ADDRESSES
from olviz.kit.fields import Lineup
from olviz.parameters import Ambiguous, Declared, Spec

D = TypeVar("D", bound=Declared)

PLAYER_KEYS = ("frame", "step", "present", "guess", "deep", "said", "embed")
"""The parameters that the player keeps (`player/web/address.js`)."""
LESSON_KEYS = ("lesson", "stop")


@dataclass(frozen=True)
class Setting:
    """One parameter of a link."""

    key: str
    spec: Spec[Any]
    value: Any
    active: bool
    """Whether it has any effect, given the others."""
    path: tuple[str, ...]
    """The groups that hold it, from the outermost."""
    owner: Declared

    @property
    def text(self) -> str:
        return self.spec.spell(self.value)


def flatten(
    settings: Declared, prefix: str = "", path: tuple[str, ...] = (), active: bool = True
) -> Iterator[Setting]:
    for declared in fields(settings):
        name, value = declared.name, getattr(settings, declared.name)
        if "group" in declared.metadata:
            when = declared.metadata["group"]
            yield from flatten(
                value, prefix, (*path, name), active and (not when or when(settings))
            )
        elif spec := declared.metadata.get("spec"):
            matters = active and (not spec.when or spec.when(settings))
            yield Setting(prefix + name, spec, value, matters, path, settings)
            for learner in value if isinstance(spec, Lineup) else ():
                for inner in flatten(learner, f"{learner.key}.", (*path, name), matters):
                    hidden = spec.hides(learner, inner.key.partition(".")[2])
                    yield replace(inner, active=inner.active and not hidden)


def texts(settings: Declared) -> dict[str, str]:
    """Every setting as a link would spell it, whether or not it has an effect."""
    return {setting.key: setting.text for setting in flatten(settings)}


def to_params(settings: Declared) -> dict[str, str]:
    defaults = texts(type(settings)())
    return {
        setting.key: setting.text
        for setting in flatten(settings)
        if (setting.active and setting.value not in ("", (), None) and setting.value is not False)
        or setting.text != defaults.get(setting.key, "")
    }


def from_params(base: D, params: Mapping[str, str]) -> tuple[D, list[str]]:
    """Apply a link's parameters to `base`. Also return a notice for each that was not used."""
    faults: list[_Fault] = []
    settings = _apply(base, params, "", faults)
    notices = [f"{fault.in_a_link} {fault.remedy}".strip() for fault in faults]
    return settings, notices + _strangers(settings, params)


def from_exact_params(base: D, params: Mapping[str, str]) -> D:
    """For a link with nobody there to read a notice: a value that cannot be used is an error."""
    faults: list[_Fault] = []
    settings = _apply(base, params, "", faults)
    if problems := [fault.in_a_link for fault in faults] + _strangers(settings, params):
        raise InputError(" ".join(problems))
    return settings


def with_changes(base: D, changes: Mapping[str, str]) -> D:
    """Apply what controls have asked for. An error names a control by its label."""
    faults: list[_Fault] = []
    settings = _apply(base, changes, "", faults)
    if faults:
        raise faults[0].error
    if strangers := _strangers(settings, changes):
        raise InputError(strangers[0])
    return settings


@dataclass(frozen=True)
class _Fault:
    error: InputError
    in_a_link: str
    remedy: str = ""


def _apply(base: D, params: Mapping[str, str], prefix: str, faults: list[_Fault]) -> D:
    changes: dict[str, Any] = {}
    for declared in fields(base):
        name, value = declared.name, getattr(base, declared.name)
        if "group" in declared.metadata:
            changes[name] = _apply(value, params, prefix, faults)
        elif spec := declared.metadata.get("spec"):
            changes[name] = _value(spec, prefix + name, value, params, faults)
            if isinstance(spec, Lineup):
                # A learner that `base` has too keeps the parameters that it has there.
                kept = {learner.key: learner for learner in value}
                changes[name] = tuple(
                    _apply(kept.get(learner.key, learner), params, f"{learner.key}.", faults)
                    for learner in changes[name]
                )
    try:
        return replace(base, **changes)
    except InputError as error:  # values that are allowed singly, but not together
        faults.append(_Fault(error, str(error)))
        return base


def _value(
    spec: Spec[Any], key: str, default: Any, params: Mapping[str, str], faults: list[_Fault]
) -> Any:
    try:
        return spec.typed(params[key]) if key in params else default
    except InputError as error:
        given = f"The link gives {key} as {reprlib.repr(params[key])}"
        why = f". {error}" if isinstance(error, Ambiguous) else f", but it must be {spec.expected}."
        remedy = f"Using {spec.spell(default)[:60] or 'the default'} instead."
        faults.append(_Fault(error, given + why, remedy))
        return default


def _strangers(settings: Declared, params: Mapping[str, str]) -> list[str]:
    """Notices on parameters that mean nothing here."""
    notices = []
    known = {setting.key for setting in flatten(settings)}.union(PLAYER_KEYS, LESSON_KEYS)
    if unknown := [key for key in params if key not in known]:
        notices.append(f"This page has no setting called {reprlib.repr(unknown)[1:-1]}.")
    for key in ("frame", "step"):
        if not params.get(key, "0").isdecimal():
            notices.append(f"{key} must be a whole number, not {reprlib.repr(params[key])}.")
    return notices


def frame_of(params: Mapping[str, str]) -> int:
    text = params.get("frame", "")
    return max(int(text[:12]), 1) if text.isdecimal() else 1


def to_query(params: Mapping[str, str]) -> str:
    return urlencode(params, safe=",:")


def split_link(link: str) -> tuple[str, dict[str, str]]:
    """A link's page and parameters. Its host, and any path before the page, do not matter.

    >>> split_link("http://localhost:8501/course/nnpa?C=0.5&frame=7")
    ('nnpa', {'C': '0.5', 'frame': '7'})
    >>> split_link("https://example.org/course/regret/")[0], split_link("/course/?frame=2")[0]
    ('regret', '')
    """
    try:
        parts = urlsplit(link.strip())
    except ValueError as error:
        raise InputError(f"{reprlib.repr(link)} is not a link ({error}).") from error
    *folders, name = ["", *parts.path.removesuffix("index.html").split("/")]
    # A site keeps each page in a folder. Any other folder is where the front page is served.
    address = name or (folders[-1] if folders[-1] in ADDRESSES else "")
    return address, dict(parse_qsl(parts.query, keep_blank_values=True))
