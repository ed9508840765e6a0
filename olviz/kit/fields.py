"""Kinds of setting that only pages have, beyond those in `olviz.parameters`."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar
from weakref import WeakSet

from olviz.engine.learner import Learner
from olviz.parameters import Declared, Number, Spec, Words, read_number, spell_number
from olviz.registry import BUILT_IN, LEARNERS

D = TypeVar("D", bound=Declared)


def group(default: D, *, when: Callable[[Any], bool] | None = None) -> D:
    """Declare a field that holds more settings. They stand in the link under their own names."""
    return field(default=default, metadata={"group": when})


@dataclass(frozen=True, kw_only=True)
class Lineup(Spec[tuple[Learner, ...]]):
    """Learners to compare. The link reads `learners=ogd,kt&ogd.eta=0.1`."""

    single: bool = False
    offers: Callable[[type[Learner]], bool] = lambda kind: True
    hides: Callable[[Learner, str], bool] = lambda learner, name: False
    """Whether a learner's parameter is of no use on this page."""

    @property
    def options(self) -> Mapping[str, str]:
        return {key: kind.title for key, kind in LEARNERS.items() if self.offers(kind)}

    @property
    def expected(self) -> str:
        return ("one of " if self.single else "one or more of ") + ", ".join(self.options)

    def convert(self, value: Any) -> tuple[Learner, ...]:
        learners = tuple({learner.key: learner for learner in value}.values())
        unknown = any(learner.key not in self.options for learner in learners)
        if unknown or not learners or (self.single and len(learners) > 1):
            raise ValueError(value)
        return learners

    def read(self, text: str) -> object:
        keys = text.lower().replace(",", " ").split()
        if not all(key in LEARNERS for key in keys):
            raise ValueError(text)
        return [LEARNERS[key]() for key in keys]

    def spell(self, value: tuple[Learner, ...]) -> str:
        return ",".join(learner.key for learner in value)


ONLY_ON_REQUEST: WeakSet[type[Learner]] = WeakSet()
"""Own learners that a page shows only if its link names them, such as an exercise's."""


def with_own_learners(settings: D) -> D:
    """Bring the learners that `olviz --learner` has loaded into a page's lineups."""
    own = [kind for kind in LEARNERS.values() if kind not in (*BUILT_IN, *ONLY_ON_REQUEST)]
    changes = {}
    for name, spec in settings.specs().items():
        if isinstance(spec, Lineup) and (added := [kind() for kind in own if spec.offers(kind)]):
            changes[name] = added[:1] if spec.single else [*getattr(settings, name), *added]
    return replace(settings, **changes)


def with_mentioned_learners(settings: D, keys: Iterable[str]) -> D:
    """A link that has a key such as `ogd.eta`, and lists no learners, shows that learner too."""
    named = dict.fromkeys(key.partition(".")[0] for key in keys if "." in key)
    changes = {}
    for name, spec in settings.specs().items():
        if isinstance(spec, Lineup) and not spec.single:
            lineup = getattr(settings, name)
            absent = spec.options.keys() - {learner.key for learner in lineup}
            changes[name] = [*lineup, *(LEARNERS[key]() for key in named if key in absent)]
    return replace(settings, **changes)


@dataclass(frozen=True, kw_only=True)
class Factors(Spec[tuple[tuple[int, float], ...]]):
    """Factors for some features, which count from 1. The link reads `2:1000,5:0.01`."""

    @property
    def expected(self) -> str:
        return "pairs of a feature's number and a non-zero factor, such as 2:1000,5:0.01"

    def convert(self, value: Any) -> tuple[tuple[int, float], ...]:
        factors = {int(feature): float(factor) for feature, factor in value}
        if not all(i >= 1 and a != 0 and math.isfinite(a) for i, a in factors.items()):
            raise ValueError(value)
        return tuple(sorted((i, a) for i, a in factors.items() if a != 1))

    def read(self, text: str) -> object:
        pairs = re.split(r"[,;\s]+(?=\d+\s*:)", text.strip(", "))  # a factor may hold commas too
        return [(i, read_number(a)) for i, a in (pair.split(":") for pair in pairs if pair)]

    def spell(self, value: tuple[tuple[int, float], ...]) -> str:
        return ",".join(f"{feature}:{spell_number(factor)}" for feature, factor in value)

    def with_factor(self, value: tuple[tuple[int, float], ...], feature: int, typed: str) -> str:
        """The link's text after a factor was typed for one feature."""
        return self.spell((*value, (feature, _Factor(label="by the factor").typed(typed or "1"))))


@dataclass(frozen=True, kw_only=True)
class _Factor(Number):
    low: float = -math.inf
    high: float = math.inf

    @property
    def expected(self) -> str:
        return "any number but 0, such as 1000 or 1e-6"

    def convert(self, value: Any) -> float:
        if value == 0:
            raise ValueError(value)
        return super().convert(value)


@dataclass(frozen=True, kw_only=True)
class File(Words):
    """An `Upload.reference`. Its control takes a file, or a pasted table."""
