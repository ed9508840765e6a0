"""A stream of examples (x_t, y_t), checked once and then immutable."""

import hashlib
import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike

from olviz import limits
from olviz.arrays import Floats, Ints, finite_array, handed_over, has_masked, read_only
from olviz.errors import InputError
from olviz.parameters import spell_number
from olviz.streams.blocks import table

Task: TypeAlias = Literal["regression", "binary", "multiclass"]
TASKS: tuple[Task, ...] = get_args(Task)
MOST_CLASSES = 1_000
_USE_FROM_LABELS = "To take the labels as they come, use Stream.from_labels(X, y)."


class Stream:
    """T examples with d features each, in the order in which a learner meets them.

    Nothing is shuffled, normalised or given an intercept. X and y are copied, and are read-only.
    Each argument becomes an attribute of the same name.

    Args:
        X: The features, T × d: an array, a list of rows, a DataFrame or a SciPy sparse array.
        y: The T targets. For labels other than those that `task` needs, see `from_labels`.
        task: "regression", "binary" (y = ±1) or "multiclass" (y = 0, …, K − 1).
        feature_names: By default a DataFrame's column names, or x1, x2, …
        target_name: The name of y.
        class_names: The labels of −1 and +1, or of 0, …, K − 1.
        notes: Sentences that say whatever reading dropped or converted.
        true_weights: The weights that generated y, if they are known: (d,) or (d, K).

    Raises:
        InputError: A value is not finite, the shapes disagree, or y does not suit the task.

    >>> stream = Stream([[1, 200], [2, 100]], [1, -1], task="binary")
    >>> stream.rescaled([1, 0.01]).X.tolist()
    [[1.0, 2.0], [2.0, 1.0]]
    """

    X: Floats
    y: Floats
    task: Task
    feature_names: tuple[str, ...]
    target_name: str
    class_names: tuple[str, ...]
    """The labels as the source wrote them: of −1 and +1, or of 0, …, K − 1. Empty in regression."""
    notes: tuple[str, ...]
    """Sentences that say whatever reading dropped or converted."""
    true_weights: Floats | None
    """The weights that generated the targets, where they are known: (d,) or (d, K)."""

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        task: str = "regression",
        *,
        feature_names: Sequence[str] | None = None,
        target_name: str = "y",
        class_names: Sequence[str] = (),
        notes: Sequence[str] = (),
        true_weights: ArrayLike | None = None,
    ) -> None:
        if task not in TASKS:
            raise InputError(f"task must be one of {', '.join(map(repr, TASKS))}, not {task!r}.")
        if len(shape := getattr(X, "shape", ())) == 2:
            limits.check_size(*shape)  # before the copy spends the memory
        if feature_names is None and len(shape) == 2 and hasattr(X, "columns"):  # a DataFrame
            feature_names = list(X.columns)
        if target_name == "y" and isinstance(name := getattr(y, "name", None), str):  # a Series
            target_name = name
        if hasattr(X, "toarray"):
            limits.CELLS.check(math.prod(shape), "X")
            X = handed_over(X.toarray(order="C"))
        features, targets = finite_array(X, "X"), finite_array(y, "y")
        _check_shapes(features, targets)
        classes = _classes(targets, task, tuple(map(str, class_names)))
        limits.CELLS.check(len(targets) * len(classes), "The table of class scores")
        if task == "multiclass" and not len(class_names):
            notes = (*notes, *_empty_classes(targets, len(classes)))
        weights = None
        if true_weights is not None:
            weights = read_only(finite_array(true_weights, "true_weights"))
        vars(self).update(
            X=read_only(features),
            y=read_only(targets),
            task=task,
            feature_names=_names(feature_names, features.shape[1]),
            target_name=str(target_name),
            class_names=classes,
            notes=tuple(notes),
            true_weights=weights,
        )
        if weights is not None and weights.shape != self.weight_shape:
            raise InputError(f"true_weights must have shape {self.weight_shape}.")

    @classmethod
    def from_labels(
        cls, X: ArrayLike, labels: ArrayLike, task: str | None = None, **details: Any
    ) -> "Stream":
        """A stream whose classes are the labels that occur, numbers or words, in sort order.

        Args:
            X: The features, T × d.
            labels: The T labels.
            task: "binary" or "multiclass". By default two labels make a binary task.
            details: The constructor's other keywords.

        >>> stream = Stream.from_labels([[0.5], [1.5], [2.5]], [3, 1, 2])
        >>> stream.class_names, stream.y.tolist()
        (('1', '2', '3'), [2.0, 0.0, 1.0])
        """
        names, codes = _sorted_labels(labels)
        if task is None:
            task = "binary" if len(names) == 2 else "multiclass"
        if task == "regression":
            raise InputError("Labels make classes. For regression, use Stream(X, y).")
        if task == "binary" and len(names) != 2:
            raise InputError(f"A binary task needs two labels, but there are {len(names):,}.")
        y = 2 * codes - 1 if task == "binary" else codes
        return cls(X, y, task, class_names=names, **details)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("A Stream is immutable. Make a new one with stream.replace(…).")

    def __len__(self) -> int:
        return len(self.y)

    def __repr__(self) -> str:
        return f"<Stream: {self.T:,} rounds, {self.d:,} features, {self.task}>"

    @property
    def T(self) -> int:
        """The number of rounds."""
        return len(self.y)

    @property
    def d(self) -> int:
        """The number of features."""
        return int(self.X.shape[1])

    @property
    def K(self) -> int:
        """The number of scores in a prediction: one per class if multiclass, and otherwise 1."""
        return len(self.class_names) if self.task == "multiclass" else 1

    @property
    def weight_shape(self) -> tuple[int, ...]:
        return (self.d, self.K) if self.task == "multiclass" else (self.d,)

    @cached_property
    def lowest(self) -> Floats:
        """Each feature's smallest value."""
        return read_only(self.X.min(axis=0))

    @cached_property
    def highest(self) -> Floats:
        """Each feature's largest value."""
        return read_only(self.X.max(axis=0))

    @property
    def magnitudes(self) -> Floats:
        """Each feature's max |x|: a measure of scale that, unlike a norm, cannot overflow."""
        magnitudes: Floats = np.maximum(np.abs(self.lowest), np.abs(self.highest))
        return magnitudes

    @cached_property
    def digest(self) -> str:
        """A hash of everything in the stream. Two streams with one digest are interchangeable."""
        words = (self.task, self.feature_names, self.target_name, self.class_names, self.notes)
        content = hashlib.sha256(repr((self.X.shape, words)).encode())
        for array in (self.X, self.y, self.true_weights):
            content.update(b"" if array is None else array.data)
        return content.hexdigest()

    def replace(self, **changes: Any) -> "Stream":
        """A new stream with some of the constructor's arguments changed.

        >>> Stream([[1], [2]], [1, -1]).replace(task="binary")
        <Stream: 2 rounds, 1 features, binary>
        """
        kept = {name: getattr(self, name) for name in Stream.__annotations__}
        kept["X"] = handed_over(self.X)
        return Stream(**(kept | changes))

    def rescaled(self, factors: ArrayLike | Mapping[str, float]) -> "Stream":
        """A new stream in other units: x_i ↦ a_i x_i, with a factor per feature or one for all.

        A dict gives the factors of some features by name.

        >>> stream = Stream([[1, 2]], [3])
        >>> stream.rescaled(10).X.tolist(), stream.rescaled({"x2": 10}).X.tolist()
        ([[10.0, 20.0]], [[1.0, 20.0]])
        """
        if isinstance(factors, Mapping):
            if unknown := [name for name in factors if name not in self.feature_names]:
                raise InputError(f"There is no feature named {unknown[0]!r}. See feature_names.")
            factors = [factors.get(name, 1.0) for name in self.feature_names]
        a = finite_array(factors, "factors")
        if a.shape not in ((), (self.d,)):
            raise InputError(f"Give one factor, or one for each of the {self.d} features.")
        if not a.all():
            raise InputError("A factor of 0 erases its feature. Use a non-zero factor.")
        with np.errstate(over="ignore", under="ignore"):
            reach = self.magnitudes * np.abs(a)
            weights = None if self.true_weights is None else (self.true_weights.T / a).T
        lost = np.isinf(reach) | ((reach < np.finfo(float).tiny) & (self.magnitudes > 0))
        if lost.any():
            raise InputError(
                f"That factor takes {self.feature_names[lost.argmax()]!r} out of the range of "
                "floating-point numbers (about 1e-308 to 1e308). Use a factor nearer to 1."
            )
        if weights is not None and not np.isfinite(weights).all():
            weights = None
        X = table(self.T, self.d, lambda rows: self.X[rows] * a)
        return self.replace(X=handed_over(X), true_weights=weights)


def _check_shapes(X: Floats, y: Floats) -> None:
    if X.size == 0 or y.size == 0:
        raise InputError("The stream is empty. It needs at least one row and one feature.")
    if X.ndim != 2:
        raise InputError(
            f"X must be a table with one row per round, but its shape is {X.shape}. "
            "For a single feature, use X.reshape(-1, 1)."
        )
    if y.ndim != 1:
        raise InputError(f"y must be a flat list of targets, but its shape is {y.shape}.")
    if len(X) != len(y):
        raise InputError(f"X has {len(X):,} rows but y has {len(y):,}. Give one target per row.")
    limits.check_size(*X.shape)


def _names(given: Sequence[str] | None, d: int) -> tuple[str, ...]:
    if given is None:
        return tuple(f"x{i + 1}" for i in range(d))
    if len(given) != d:
        raise InputError(f"There are {d} features but {len(given)} feature names.")
    return tuple(map(str, given))


def _classes(y: Floats, task: str, names: tuple[str, ...]) -> tuple[str, ...]:
    """Check that the targets suit the task, and name its classes."""
    if task == "regression":
        return ()
    if task == "binary":
        wrong = np.abs(y) != 1
        rule = "−1 or +1 (for 0/1 labels, use 2 * y - 1)"
    else:
        wrong = (y != np.floor(y)) | (y < 0) | (y >= (len(names) or MOST_CLASSES))
        rule = f"a class number from 0 to {(len(names) or MOST_CLASSES) - 1}"
    if wrong.any():
        row = int(wrong.argmax())
        raise InputError(
            f"In a {task} task each y must be {rule}. Row {row + 1} has {y[row]:g}. "
            f"{_USE_FROM_LABELS}"
        )
    if task == "binary":
        if len(names) not in (0, 2):
            raise InputError(f"A binary task has two class names, not {len(names)}.")
        return names or ("-1", "1")
    return names or tuple(str(k) for k in range(max(int(y.max()) + 1, 2)))


def _empty_classes(y: Floats, count: int) -> list[str]:
    """A note if some class number never occurs, as 0 does not among the labels 1, 2, 3."""
    empty = np.setdiff1d(np.arange(count), y).tolist()
    if not empty:
        return []
    more = f" and {len(empty) - 5:,} more" if len(empty) > 5 else ""
    return [
        f"The classes count from 0, so there are {count:,}, but no round has class "
        f"{', '.join(map(str, empty[:5]))}{more}. {_USE_FROM_LABELS}"
    ]


def _sorted_labels(labels: ArrayLike) -> tuple[list[str], Ints]:
    """The distinct labels as text, and each round's place among them."""
    try:
        given = np.asarray(labels, dtype=object)  # or else a NaN among words would become "nan"
        if given.ndim != 1:
            raise TypeError(f"their shape is {given.shape}")
        if has_masked(labels) or any(label is None or label != label for label in given):
            raise TypeError("some are missing")
        distinct = sorted(set(given))
    except (TypeError, ValueError) as error:
        raise InputError(
            f"labels must be a flat list of numbers or of words, with none missing ({error})."
        ) from error
    if not 2 <= len(distinct) <= MOST_CLASSES:
        raise InputError(
            f"Classifying needs from 2 to {MOST_CLASSES:,} different labels, not {len(distinct):,}."
        )
    place = {label: k for k, label in enumerate(distinct)}
    names = [spell_number(label) if isinstance(label, float) else str(label) for label in distinct]
    return names, np.array([place[label] for label in given], dtype=int)
