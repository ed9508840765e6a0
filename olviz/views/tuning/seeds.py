"""The streams that a sweep runs on: one for each seed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from olviz.kit.context import Context
from olviz.kit.source import StreamSettings
from olviz.parameters import Integer, Number
from olviz.streams.generators import GENERATORS
from olviz.streams.stream import Stream

SEEDS = Integer(
    label="seeds",
    help="So many generated streams, or so many orders of shuffled rows.",
    low=1,
    high=30,
)
UNIT = Number(label="multiply features by", low=1e-100, high=1e100, usual=(1e-3, 1e3), log=True)
STRETCH = Number(
    label="stretch features apart by",
    help="The first feature stays as it is, the last gets this factor, and the rest lie between.",
    low=1,
    high=1e100,
    usual=(1, 1e6),
    log=True,
)


def is_random(settings: StreamSettings) -> bool:
    """Whether another seed gives another stream."""
    return settings.shuffle or settings.stream in GENERATORS


@dataclass(frozen=True)
class Seeded(Sequence[Stream]):
    """A stream for each seed, made when it is asked for. All of them are in the same units.

    Data that is neither generated nor shuffled gives one stream, in its own order.
    """

    settings: StreamSettings
    context: Context
    seeds: int
    unit: float = 1.0
    stretch: float = 1.0

    def __len__(self) -> int:
        return self.seeds if is_random(self.settings) else 1

    def __getitem__(self, n: Any) -> Any:
        if n >= len(self):
            raise IndexError(n)
        return self._make(n) if n else self.first

    @cached_property
    def first(self) -> Stream:
        return self._make(0)

    @property
    def order(self) -> str:
        """Which rows were used, in which order, as words to end a title."""
        count = len(self)
        if self.settings.stream in GENERATORS:
            kind = "shuffled" if self.settings.shuffle else "generated"
            return f"on {count} {kind} streams" if count > 1 else f"on one {kind} stream"
        if self.settings.shuffle:
            return f"in {count} random orders" if count > 1 else "in one random order"
        return "in the file's order" if self.settings.is_file else "in the data's own order"

    def in_own_units(self) -> Self:
        plain = replace(self.settings, rescale=(), scatter=0.0)
        return replace(self, settings=plain, unit=1.0, stretch=1.0)

    @property
    def digest(self) -> tuple[object, ...]:
        """What the cache knows these streams by."""
        return self.first.digest, self.settings, len(self), self.unit, self.stretch

    def _make(self, n: int) -> Stream:
        seed = (self.settings.seed + n) % (10**9 + 1)
        stream = replace(self.settings, seed=seed).in_own_units(self.context)
        with np.errstate(over="ignore", under="ignore"):
            extra = self.unit * np.geomspace(1, self.stretch, stream.d)
            factors = self.settings.factors(stream.d) * extra
        return stream if (factors == 1).all() else stream.rescaled(factors)
