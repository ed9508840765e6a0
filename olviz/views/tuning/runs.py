"""The runs behind /tuning: a stream for each seed, cached sweeps, and a run pinned in the link."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self
from urllib.parse import parse_qsl

import numpy as np

from olviz.engine.learner import Learner
from olviz.errors import InputError
from olviz.experiments.nnpa_grid import nnpa_grid
from olviz.experiments.sweeps import sweep, tune
from olviz.kit.cache import cached
from olviz.kit.context import Context
from olviz.kit.fields import Lineup, group
from olviz.kit.link import read_params, to_params, to_query
from olviz.kit.runs import LOSS
from olviz.kit.source import StreamSettings
from olviz.learners.ogd import OGD
from olviz.parameters import Declared, Integer, Number, parameter
from olviz.player.markup import counted, number
from olviz.streams.generators import GENERATORS
from olviz.streams.stream import Stream
from olviz.views.tuning.curves import Pin
from olviz.views.tuning.hindsight_rates import bridge

SEEDS = Integer(label="seeds", help="On real data, random orders of the rows.", low=1, high=30)
UNIT = Number(
    label="multiply every feature by", low=1e-100, high=1e100, usual=(1e-3, 1e3), log=True
)
STRETCH = Number(
    label="stretch the features apart by",
    help="The first feature stays as it is, the last gets this factor, and the rest lie between.",
    low=1,
    high=1e100,
    usual=(1, 1e6),
    log=True,
)

cached_tune, cached_bridge, cached_grid, _sweep = (
    cached(tune),
    cached(bridge),
    cached(nnpa_grid),
    cached(sweep),
)


@dataclass(frozen=True)
class Seeded(Sequence[Stream]):
    """A stream for each seed, made when it is asked for. All of them are in the same units."""

    settings: StreamSettings
    context: Context
    seeds: int
    unit: float = 1.0
    stretch: float = 1.0

    def __len__(self) -> int:
        return self.seeds

    def __getitem__(self, n: Any) -> Any:
        if n >= self.seeds:
            raise IndexError(n)
        return self._make(n) if n else self.first

    @cached_property
    def first(self) -> Stream:
        return self._make(0)

    @property
    def generated(self) -> bool:
        return self.settings.stream in GENERATORS

    def settings_of(self, n: int) -> StreamSettings:
        """A generator draws afresh. Real data is shuffled, unless there is only one run."""
        shuffle = self.settings.shuffle or (self.seeds > 1 and not self.generated)
        seed = (self.settings.seed + n) % (10**9 + 1)
        return replace(self.settings, seed=seed, shuffle=shuffle)

    def in_own_units(self) -> Self:
        plain = replace(self.settings, rescale=(), scatter=0.0)
        return replace(self, settings=plain, unit=1.0, stretch=1.0)

    @property
    def digest(self) -> tuple[object, ...]:
        """What the cache knows these streams by."""
        return self.first.digest, self.settings, self.seeds, self.unit, self.stretch

    def _make(self, n: int) -> Stream:
        stream = self.settings_of(n).in_own_units(self.context)
        with np.errstate(over="ignore", under="ignore"):
            extra = self.unit * np.geomspace(1, self.stretch, stream.d)
            factors = self.settings.factors(stream.d) * extra
        return stream if (factors == 1).all() else stream.rescaled(factors)


@dataclass(frozen=True, kw_only=True)
class Pinned(Declared):
    """All that it takes to repeat one run. The page's link holds it as a query of its own."""

    stream: StreamSettings = group(StreamSettings())
    learner: tuple[Learner, ...] = parameter((OGD(),), Lineup(label="learner", single=True))
    loss: str = parameter("", LOSS)
    seeds: int = parameter(1, SEEDS)
    unit: float = parameter(1.0, UNIT)
    stretch: float = parameter(1.0, STRETCH)

    @property
    def query(self) -> str:
        return to_query(to_params(self))


def pinned_run(query: str, context: Context) -> Pin:
    pinned, problems = read_params(Pinned(), dict(parse_qsl(query, keep_blank_values=True)))
    if problems:
        raise InputError(problems[0].in_a_link)
    streams = Seeded(pinned.stream, context, pinned.seeds, pinned.unit, pinned.stretch)
    curves = _sweep(pinned.learner, streams, pinned.loss or None, progress=context.progress)[0]
    (learner,) = pinned.learner
    words = [learner.label]
    words += [
        f"{spec.label} = {number(getattr(learner, name))}"
        for name, spec in learner.specs().items()
        if isinstance(spec, Number) and (spec.main or name == learner.tuned)
    ]
    words.append(f"{counted(streams.first.T, 'round')} of {pinned.stream.title}")
    if pinned.unit != 1:
        words.append(f"features × {number(pinned.unit)}")
    if pinned.stretch != 1:
        words.append(f"stretched by {number(pinned.stretch)}")
    return Pin(", ".join(words), streams.first.T, curves, "error" if learner.tube else "loss")
