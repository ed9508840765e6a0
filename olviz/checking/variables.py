"""Put a student's variables beside the reference's, and find the first that differs."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from olviz.arrays import Floats
from olviz.checking.reference import Reference
from olviz.checking.result import Round, Variable
from olviz.checking.rounds import TOLERANCE, Moments, record
from olviz.engine.learner import Arrays, Learner
from olviz.learners.nnpa import NNPA
from olviz.learners.ogd import OGD
from olviz.printed.slips import Slip
from olviz.printed.steps import play_round
from olviz.registry import BUILT_IN
from olviz.streams.stream import Stream

_SCINOL = {"M": 1, "r": 3, "theta": 3}
LINES = {
    "ogd": {"prediction": 1, "v": 3, "length": 4, "w": 4},
    "kt": {"share": 1, "w": 1, "prediction": 2, "wealth": 4, "G": 5},
    "nnpa": {"prediction": 1, "loss": 2, "kappa": 4, "z": 5, "theta": 7, "w": 8},
    "scinol1": _SCINOL | {"beta": 4, "w": 5, "prediction": 6, "G": 8, "S2": 8},
    "scinol2": _SCINOL | {"w": 4, "prediction": 5, "G": 7, "S2": 7, "eta": 8},
    "adagrad": {"prediction": 1, "S2": 3, "w": 4},
    "adam": {"prediction": 1, "m": 3, "w": 6},
    "nag": {"M": 2, "prediction": 3, "w": 6},
    "pa": {"prediction": 1, "w": 4},
    "ftl": {"w": 1, "prediction": 2, "G": 3},
    "perceptron": {"prediction": 1, "w": 3},
}
"""Each rule's variables in the order in which a round sets them, with the pseudocode's line."""
SPELLINGS = {
    "S2": ("S", "s2", "S_2", "S_sq", "Ssq", "S_squared", "s_squared"),
    "theta": ("θ",),
    "beta": ("β",),
    "eta": ("η", "wealth"),
}
"""Other names that a student's state may have for the paper's variables."""
_INTERMEDIATE = ("r", "theta", "loss", "kappa", "z")
"""What a printed rule computes on the way, and does not keep in its state."""


class Difference(NamedTuple):
    """The first variable that differs."""

    t: int
    after: bool
    """Whether it is the update that sets it."""
    name: str
    """The reference's name for it."""
    variable: Variable


class SideBySide:
    """Both learners' variables in each round of a stream."""

    def __init__(
        self, mine: Learner, reference: Reference, stream: Stream, slip: Slip | None = None
    ) -> None:
        self.reference, self.stream, self.slip = reference, stream, slip
        self.mine, self.printed = record(mine, stream, reference.loss(stream))
        self.theirs = _reference_rounds(reference, stream)
        known = type(reference.learner) in BUILT_IN
        self.line_of = LINES[reference.learner.key] if known else {}
        """The line of the pseudocode that sets each variable. Empty for a lecturer's own rule."""
        own = self.mine[0].during if self.mine else {}
        self.names = {
            name: next((n for n in (name, *SPELLINGS.get(name, ())) if n in own), None)
            for name in self.line_of or self.theirs[0].during
        }
        """The student's name for each of the reference's variables, or None."""
        if self.set_by_update("w"):
            for rounds in (self.mine, self.theirs):
                for this, following in pairwise(rounds):
                    this.after["w"] = following.during["w"]

    @property
    def rounds(self) -> tuple[Round, ...]:
        X, y = self.stream.X, self.stream.y
        rounds = []
        for n in range(self.stream.T):
            during, after = (tuple(variables.values()) for variables in self._both_moments(n))
            rounds.append(Round(n + 1, X[n], float(y[n]), during, after))
        return tuple(rounds)

    @property
    def missing(self) -> list[str]:
        """What the reference remembers, and the student's state has under no known name."""
        remembered = self.theirs[0].during.keys() - {*_INTERMEDIATE}
        return [name for name, own in self.names.items() if not own and name in remembered]

    def first_difference(self) -> Difference | None:
        for n in range(len(self.mine)):
            during, after = self._both_moments(n)
            for name in self.line_of if n == 0 else ():
                if self.set_by_update(name) and name in during and during[name].differs:
                    return Difference(1, False, name, during[name])  # a wrong starting value
            for name in self.names:
                late = self.set_by_update(name)
                variable = (after if late else during).get(name)
                # M and β may be stored late, if the right value is used meanwhile.
                mended = name in ("M", "beta") and name in after and not after[name].differs
                if variable and variable.differs and not mended:
                    return Difference(n + 1, late, name, variable)
        return None

    def at_start(self, found: Difference) -> bool:
        """Whether it is the variable's starting value that differs."""
        early = found.t == 1 and not found.after
        return early and bool(self.line_of) and self.set_by_update(found.name)

    def lines(self, found: Difference) -> tuple[int, ...]:
        """The lines of the pseudocode on which the mistake may be."""
        learner = self.reference.learner
        name = self.slip.variable if self.slip else found.name
        if name not in self.line_of or (self.at_start(found) and not self.slip):
            return ()
        if isinstance(learner, NNPA) and name in ("w", "theta"):
            lines = self._nnpa_lines(learner, found.t)
            if not self.slip:
                return lines
            return lines[:1] if name == "theta" else lines[-1:]
        if isinstance(learner, OGD) and name == "w" and not self.slip:
            return (3, 4) if learner.radius else (3,)
        if name == "w" and "theta" in self.line_of and not (self.slip or self.names["theta"]):
            return self.line_of["theta"], self.line_of["w"]
        return (self.line_of[name],)

    def _nnpa_lines(self, learner: NNPA, t: int) -> tuple[int, ...]:
        """Those of the case of Lemma 1 that round t is in."""
        x, y, values = self.stream.X[t - 1], self.stream.y[t - 1], self.theirs[t - 1].during
        if abs(values["prediction"] - y) <= learner.epsilon:
            return 2, 3
        if values["prediction"] < y:
            return (4,)
        f_C = np.maximum(values["w"] - learner.C * x, 0) @ x - (y + learner.epsilon)
        return (6, 8) if learner.variant == "I" and f_C >= 0 else (7, 8)

    def set_by_update(self, name: str) -> bool:
        if self.line_of:
            return self.line_of.get(name, 0) > self.line_of["prediction"]
        return name in self.theirs[0].after

    def _both_moments(self, n: int) -> tuple[dict[str, Variable], dict[str, Variable]]:
        """The variables of round n + 1, as it predicts and after its update."""
        mine = self.mine[n] if n < len(self.mine) else Moments({}, {})  # it may have stopped
        theirs = self.theirs[n]
        return self._paired(mine.during, theirs.during), self._paired(mine.after, theirs.after)

    def _paired(self, mine: Arrays, theirs: Arrays) -> dict[str, Variable]:
        """All the variables at one moment, by the reference's name for them."""
        mine, pairs = dict(mine), {}
        for name, expected in theirs.items():
            own = self.names.get(name, name if name == "g" else None)
            got = mine.pop(own, None) if own else None
            differs = got is not None and self._differs(name, own, got, expected)
            pairs[name] = Variable(own or name, got, expected, differs)
        others = {f"own {name}": Variable(name, got, None, False) for name, got in mine.items()}
        last = {name: pairs.pop(name) for name in ("prediction", "g") if name in pairs}
        return pairs | others | last

    def _differs(self, name: str, own: str | None, got: Floats, expected: Floats) -> bool:
        if got.shape not in ((), expected.shape):
            return False
        if name in _INTERMEDIATE and not any(r.during[own or name].any() for r in self.mine):
            return False  # it is in the state, but never set
        literal = self.slip is not None and self.slip.variable == name
        readings = [expected] if literal else _readings(name, own, expected)
        return not any(_close(got, reading, name in ("w", "prediction")) for reading in readings)


def _readings(name: str, own: str | None, value: Floats) -> Iterator[Floats]:
    """What a correct program may keep under this name."""
    yield value
    if name == "G":
        yield -value
    elif name == "theta":
        yield np.clip(value, -1, 1)
    elif name == "r":
        yield from (value**2, np.where(value == 0, 1.0, value))
    elif own == "S":
        yield np.sqrt(value)


def _close(got: Floats, expected: Floats, any_size: bool) -> bool:
    """Weights may be of any size. In other variables, a guard such as 1e-8 counts as 0."""
    size = np.abs(expected[np.isfinite(expected)]).max(initial=1e-6 if any_size else 0.1)
    return np.allclose(got, expected, rtol=0, atol=TOLERANCE * size, equal_nan=True)


def _reference_rounds(reference: Reference, stream: Stream) -> list[Moments]:
    """The reference's variables, with what its printed rule computes on the way."""
    learner = reference.on(stream)
    rounds, _ = record(learner, stream, reference.loss(stream))
    if learner is reference.learner:
        for values in (values for moments in rounds for values in moments if "S" in values):
            values["S2"] = values.pop("S") ** 2
        return rounds
    state: Arrays = {}
    for n, (during, after) in enumerate(rounds):
        given: dict[str, Any] = {"y": stream.y[n], "g": during["g"], "t": n + 1}
        given |= reference.printed_parameters or {}
        values = play_round(reference.learner.key, state, stream.X[n], slip=reference.slip, **given)
        state = {name: values[name] for name in (*after, "w")}
        working = {name: np.array(values[name]) for name in _INTERMEDIATE if name in values}
        (after if isinstance(reference.learner, NNPA) else during).update(working)
    return rounds
