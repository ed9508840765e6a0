"""What every learner declares. Controls, links, colours and generic tests follow from it."""

from abc import ABC
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, TypeAlias

import numpy as np

from olviz.arrays import Floats
from olviz.domains import Domain
from olviz.engine.loop import Copies, Tape, compiled_loop
from olviz.engine.recorder import Recorder
from olviz.engine.theorem import Theorem
from olviz.errors import InputError
from olviz.losses import Loss, losses_for
from olviz.parameters import Declared, Number
from olviz.streams.stream import TASKS, Stream, Task

Arrays: TypeAlias = dict[str, Floats]
Player: TypeAlias = Callable[[Tape, Copies, Recorder], None]

LEARNING_RATE = Number(
    label="learning rate η",
    help="How far each round moves the weights.",
    low=1e-300,
    high=1e300,
    usual=(1e-4, 100.0),
    log=True,
    main=True,
)
BUDGET = Number(
    label="starting budget ε",
    help="What each feature has to bet at the start. It is in the units of the prediction.",
    low=1e-12,
    high=1e9,
    usual=(1e-3, 1e3),
    log=True,
    main=True,
)


@dataclass(frozen=True, kw_only=True)
class Learner(Declared, ABC):
    """A learning rule with its parameters. It holds no state: `olviz.run` does."""

    key: ClassVar[str]
    """Its name in links."""
    title: ClassVar[str]
    tasks: ClassVar[tuple[Task, ...]] = TASKS
    pseudocode: ClassVar[tuple[str, ...]] = ()
    """A built-in learner's has LaTeX between $ signs. A student's is plain text."""
    scale_invariant: ClassVar[bool] = False
    """The claim that a fixed factor on each feature changes no prediction."""
    tuned: ClassVar[str | None] = None
    """The parameter that a sweep varies."""
    classes_first: ClassVar[bool] = True
    """Whether its state is laid out as K rows of d, and not as the stream's weights are."""
    takes_notes: ClassVar[bool] = False
    """Whether its rule has a `log`, which becomes a trace's `record`."""
    compiled: ClassVar[bool] = True
    """False for a rule in plain Python, which is far slower."""
    signed: ClassVar[bool] = True
    """Whether it takes negative features and targets."""
    stores_weights: ClassVar[bool] = True
    """Whether its state's `w` is the weights. False if it derives them from other statistics."""
    family: ClassVar[str] = "Your own"
    """Its group in a list of learners."""

    @property
    def domain(self) -> Domain:
        """Where its weights stay. Its regret is measured against weights from there."""
        return Domain()

    @property
    def label(self) -> str:
        """The title, with the variant."""
        return self.title

    @property
    def theorem(self) -> type[Theorem] | None:
        """Its regret bound with these parameters, if it has one. Call it on a trace."""
        return None

    @property
    def tube(self) -> float | None:
        """The ε of a rule made for the ε-insensitive loss. None for one that follows gradients."""
        return None

    def learns(self, task: Task) -> bool:
        """Whether it can learn this task, with these parameters."""
        return task in self.tasks

    def refusal(self, stream: Stream) -> str | None:
        """Why the stream does not suit this learner, and the remedy. None if it suits."""
        if stream.task not in self.tasks:
            return (
                f"{self.title} learns {' or '.join(self.tasks)} tasks, and this stream is "
                f"{stream.task}. Choose another stream or another learner."
            )
        return None

    def on(self, task: Task) -> "Learner":
        """The learner that does the work, where that depends on the task."""
        return self

    def tube_under(self, loss: str) -> float:
        """What this loss forgives it."""
        return (self.tube or 0.0) if loss == "absolute" else 0.0

    def choose_loss(self, task: Task, loss: str | None = None) -> str:
        """Check that the loss suits the task. None stands for the usual one."""
        suitable = losses_for(task)
        if loss is not None and loss not in suitable:
            raise InputError(
                f"For a {task} task, loss must be {' or '.join(map(repr, suitable))}, not {loss!r}."
            )
        return loss or self.usual_loss(task)

    def usual_loss(self, task: Task) -> str:
        return losses_for(task)[0]

    def mistake_bound(self, rho: Floats, squared_length: float, hinges: Floats) -> Floats | None:
        """Given max ‖x‖² so far, ‖u‖², and u's total hinge loss so far. None if it has none."""
        return None

    def rule(self, d: int) -> Any:
        """Its `Rule` before round 1. The arrays in it that can be written to are its memory."""
        raise NotImplementedError

    def initial_state(self, d: int, K: int) -> Arrays:
        """That memory, with a row for each class."""
        arrays = {n: v for n, v in self.rule(d)._asdict().items() if isinstance(v, np.ndarray)}
        return {name: np.tile(v, (K, 1)) for name, v in arrays.items() if v.flags.writeable}

    def player(self, state: Arrays, d: int, loss: Loss) -> Player:
        """What plays a tape's rounds, changing this state in place."""
        rule = self.rule(d)._replace(**state)
        play = compiled_loop(rule.__class__, tuple(state), loss)
        if self.takes_notes:
            return lambda tape, copies, log: play(rule._replace(log=log), tape, copies)
        return lambda tape, copies, log: play(rule, tape, copies)

    def weights_in(self, state: Arrays) -> Floats:
        """The weights alone, for a rule that has a quicker way to them than `describe`."""
        return self.describe(state, state)["w"]

    def describe(self, during: Arrays, after: Arrays) -> Arrays:
        """Turn copies of the state, stacked over rounds, into what `Trace.inspect` returns."""
        return during | {f"{name}_after": values for name, values in after.items()}
