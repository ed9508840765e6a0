"""A pinned run: it lives in the link, and stays in sight while anything else changes."""

from dataclasses import dataclass
from urllib.parse import parse_qsl

from olviz.arrays import Floats
from olviz.engine.learner import Learner
from olviz.experiments.sweeps import mean_of, sweep
from olviz.kit.cache import cached
from olviz.kit.context import Context
from olviz.kit.fields import Lineup, group
from olviz.kit.link import to_params, to_query, with_changes
from olviz.kit.runs import LOSS
from olviz.kit.source import StreamSettings
from olviz.learners.ogd import OGD
from olviz.parameters import Declared, Number, parameter
from olviz.player.markup import number
from olviz.views.tuning.seeds import SEEDS, STRETCH, UNIT, Seeded
from olviz.wording import counted

_sweep = cached(sweep)


@dataclass(frozen=True, kw_only=True)
class PinSettings(Declared):
    """All that it takes to repeat one run. The page's link holds it as a query of its own."""

    stream: StreamSettings = group(StreamSettings())
    learner: tuple[Learner, ...] = parameter((OGD(),), Lineup(label="learner", single=True))
    loss: str = parameter("", LOSS)
    seeds: int = parameter(1, SEEDS)
    unit: float = parameter(1.0, UNIT)
    stretch: float = parameter(1.0, STRETCH)


@dataclass(frozen=True)
class PinnedRun:
    """The result of repeating it."""

    words: str
    """Plain text: what was run."""
    T: int
    curves: Floats
    """The mean loss so far: (seeds, sampled rounds)."""
    measure: str
    """What the curves hold: "loss", or "error" where the loss itself would forgive some."""

    @property
    def loss(self) -> float:
        return float(mean_of(self.curves[:, -1]))


def pin_query(learner: Learner, streams: Seeded, loss: str = "") -> str:
    """The value of the setting `pin` for this learner's runs on these streams."""
    settings = PinSettings(
        stream=streams.settings,
        learner=(learner,),
        loss=loss,
        seeds=len(streams),
        unit=streams.unit,
        stretch=streams.stretch,
    )
    return to_query(to_params(settings))


def pinned_run(query: str, context: Context) -> PinnedRun:
    """Repeat the run that `pin_query` wrote down."""
    pin = with_changes(PinSettings(), dict(parse_qsl(query, keep_blank_values=True)))
    streams = Seeded(pin.stream, context, pin.seeds, pin.unit, pin.stretch)
    curves = _sweep(pin.learner, streams, pin.loss or None, progress=context.progress)[0]
    (learner,) = pin.learner
    words = [learner.label]
    words += [
        f"{spec.label} = {number(getattr(learner, name))}"
        for name, spec in learner.specs().items()
        if isinstance(spec, Number) and (spec.main or name == learner.tuned)
    ]
    words.append(f"{counted(streams.first.T, 'round')} of {pin.stream.title}")
    if pin.unit != 1:
        words.append(f"features × {number(pin.unit)}")
    if pin.stretch != 1:
        words.append(f"stretched by {number(pin.stretch)}")
    return PinnedRun(", ".join(words), streams.first.T, curves, "error" if learner.tube else "loss")
