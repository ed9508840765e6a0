"""Typed settings to the parameters of a link, and back.

A link spells out every setting that has an effect, so that it means the same after a default has
changed. A value that is not allowed falls back to the default, with a notice.
"""

import reprlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, TypeVar
from urllib.parse import parse_qsl, urlencode, urlsplit

from olviz.errors import InputError
from olviz.kit.fields import Lineup
from olviz.kit.page_files import page_files
from olviz.parameters import Ambiguous, Declared, Spec

D = TypeVar("D", bound=Declared)

PLAYER_KEYS = ("frame", "step", "present", "guess", "deep", "said", "embed")
"""The parameters that the player keeps (`player/web/address.js`)."""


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


def to_params(settings: Declared, defaults: Declared | None = None) -> dict[str, str]:
    """The settings as a link's parameters. Empty ones are left out if `defaults` has them too."""
    usual = texts(defaults or type(settings)())
    return {
        setting.key: setting.text
        for setting in flatten(settings)
        if (setting.active and setting.value not in ("", (), None) and setting.value is not False)
        or setting.text != usual.get(setting.key, "")
    }


@dataclass(frozen=True)
class Problem:
    """A parameter that could not be used."""

    error: InputError
    """For someone who typed it into a control."""
    in_a_link: str
    remedy: str = ""

    @classmethod
    def of_unknown(cls, keys: Iterable[str]) -> "Problem":
        words = f"This page has no setting called {reprlib.repr(list(keys))[1:-1]}."
        return cls(InputError(words), words)


def read_params(base: D, params: Mapping[str, str]) -> tuple[D, list[Problem]]:
    """Apply those of a link's parameters that `base` has. One that is refused keeps its value."""
    problems: list[Problem] = []
    return _apply(base, params, "", problems), problems


def unknown_keys(settings: Declared, keys: Iterable[str]) -> list[str]:
    known = {setting.key for setting in flatten(settings)}
    return [key for key in keys if key not in known]


def with_changes(base: D, changes: Mapping[str, str]) -> D:
    """Apply what controls have asked for. An error names a control by its label."""
    settings, problems = read_params(base, changes)
    if unknown := unknown_keys(settings, changes):
        problems.append(Problem.of_unknown(unknown))
    if problems:
        raise problems[0].error
    return settings


def _apply(base: D, params: Mapping[str, str], prefix: str, problems: list[Problem]) -> D:
    changes: dict[str, Any] = {}
    for declared in fields(base):
        name, value = declared.name, getattr(base, declared.name)
        if "group" in declared.metadata:
            changes[name] = _apply(value, params, prefix, problems)
        elif spec := declared.metadata.get("spec"):
            changes[name] = _value(spec, prefix + name, value, params, problems)
            if isinstance(spec, Lineup):
                # A learner that `base` has too keeps the parameters that it has there.
                kept = {learner.key: learner for learner in value}
                changes[name] = tuple(
                    _apply(kept.get(learner.key, learner), params, f"{learner.key}.", problems)
                    for learner in changes[name]
                )
    try:
        return replace(base, **changes)
    except InputError as error:  # values that are allowed singly, but not together
        problems.append(Problem(error, str(error)))
        return base


def _value(
    spec: Spec[Any], key: str, default: Any, params: Mapping[str, str], problems: list[Problem]
) -> Any:
    try:
        return spec.typed(params[key]) if key in params else default
    except InputError as error:
        given = f"The link gives {key} as {reprlib.repr(params[key])}"
        why = f". {error}" if isinstance(error, Ambiguous) else f", but it must be {spec.expected}."
        remedy = f"Using {spec.spell(default)[:60] or 'the default'} instead."
        problems.append(Problem(error, given + why, remedy))
        return default


def to_query(params: Mapping[str, object]) -> str:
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
    address = name or (folders[-1] if folders[-1] in page_files() else "")
    return address, dict(parse_qsl(parts.query, keep_blank_values=True))
