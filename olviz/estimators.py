"""Any learner as a scikit-learn estimator: `OnlineRegressor` and `OnlineClassifier`."""

from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit, softmax
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, is_regressor
from sklearn.utils import get_tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets, unique_labels
from sklearn.utils.validation import check_is_fitted, validate_data

from olviz.arrays import Floats, finite_array
from olviz.engine.learner import Learner
from olviz.engine.machine import Machine
from olviz.engine.session import SEED, check_suits
from olviz.errors import InputError
from olviz.learners.scinol2 import ScInOL2
from olviz.parameters import Flag, Integer
from olviz.streams.stream import Stream

__all__ = ["OnlineClassifier", "OnlineRegressor"]

_PASSES, _INTERCEPT = Integer(label="passes", low=1, high=10**6), Flag(label="fit an intercept")


class _Fitted(NamedTuple):
    """What `partial_fit` goes on from. It holds nothing of the rows."""

    learner: Learner
    initial: Floats
    """The learner's memory before round 1."""
    memory: Floats
    weights: Floats
    """Those that `coef_` and `intercept_` were given."""


class _Online(BaseEstimator):  # type: ignore[misc]
    """What the regressor and the classifier have in common."""

    rounds_: int
    _fitted: _Fitted

    def __init__(
        self,
        learner: Learner | None = None,
        *,
        loss: str | None = None,
        fit_intercept: bool = False,
        passes: int = 1,
        seed: int = 0,
    ) -> None:
        self.learner, self.loss, self.seed = learner, loss, seed
        self.fit_intercept, self.passes = fit_intercept, passes

    @property
    def _learner(self) -> Learner:
        return ScInOL2() if self.learner is None else self.learner

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        params: dict[str, Any] = super().get_params(deep=False)
        names = self._learner.specs() if deep and isinstance(self._learner, Learner) else ()
        return params | {f"learner__{name}": getattr(self._learner, name) for name in names}

    def set_params(self, **params: Any) -> Self:
        """A learner cannot change, so `learner__eta` puts a new one in its place."""
        inner = {k.removeprefix("learner__"): v for k, v in params.items() if "learner__" in k}
        super().set_params(**{k: v for k, v in params.items() if "learner__" not in k})
        if unknown := inner and set(inner) - set(self._learner.specs()):
            raise InputError(
                f"{self._learner.title} has no parameter {min(unknown)!r}. "
                f"It has {', '.join(self._learner.specs()) or 'none'}."
            )
        if any(getattr(self._learner, name) is not value for name, value in inner.items()):
            self.learner = replace(self._learner, **inner)
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "rounds_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        if isinstance(self._learner, Learner) and not self._learner.signed:
            tags.input_tags.positive_only = tags.target_tags.positive_only = True
        return tags

    def _checked(self, X: Any, y: Any, extra: dict[str, Any], reset: bool) -> Any:
        """X and y as arrays. `extra` holds any other keywords that the caller gave."""
        if extra.pop("sample_weight", None) is not None:
            raise InputError(
                "sample_weight is not supported: an online learner counts each round once. "
                "To give a row more weight, repeat it."
            )
        if extra:
            raise TypeError(f"Unexpected keyword argument {min(extra)!r}.")
        numeric = is_regressor(self)
        X, y = validate_data(self, X, y, accept_sparse="csr", y_numeric=numeric, reset=reset)
        if get_tags(self).input_tags.positive_only and X.min() < 0:
            raise InputError(
                f"Negative values in data passed to {self._learner.title}, which takes none. "
                "Shift X to start at 0, or use olviz.PA(), which takes any sign."
            )
        return X, y

    def _learn(self, stream: Stream, *, partial: bool) -> Self:
        if _INTERCEPT.check("fit_intercept", self.fit_intercept):
            X = np.column_stack([stream.X, np.ones(stream.T)])
            stream = stream.replace(X=X, feature_names=None)
        learner = self._learner
        check_suits(learner, stream)
        machine = Machine(learner, stream, self._loss(stream), SEED.check("seed", self.seed))
        initial = machine.memory.copy()
        rounds = self._resume(machine, stream) if partial else 0
        for _ in range(1 if partial else _PASSES.check("passes", self.passes)):
            played = machine.advance(stream.X, stream.y, rounds + 1, np.array([rounds + stream.T]))
            rounds += stream.T
        weights = machine.describe(played.during, played.after)["w_after"][0]
        if not np.isfinite(weights).all():
            raise InputError(f"{learner.label} diverged. Use a smaller rate, or rescale X.")
        self._fitted = _Fitted(learner, initial, machine.memory, weights.copy())
        self.rounds_ = rounds
        rows = weights.T if stream.task == "regression" else np.atleast_2d(weights.T)
        self.coef_ = rows[..., : self.n_features_in_].copy()
        self.intercept_ = rows[..., self.n_features_in_ :].sum(axis=-1)
        return self

    def _resume(self, machine: Machine, stream: Stream) -> int:
        """Give the machine what has been learnt or assigned so far. Return the rounds played."""
        learner, fitted = self._learner, getattr(self, "_fitted", None)
        if fitted:
            same_start = np.array_equal(machine.memory, fitted.initial, equal_nan=True)
            if type(learner) is not type(fitted.learner) or not same_start:
                raise InputError(
                    "The learner or fit_intercept has changed since fitting, so partial_fit "
                    "cannot go on. Call fit, or start again with sklearn.base.clone(model)."
                )
            machine.memory[:] = fitted.memory
        elif not (hasattr(self, "coef_") or hasattr(self, "intercept_")):
            return 0
        weights = self._assigned_weights(stream)
        assigned = not (fitted and np.array_equal(weights, fitted.weights))
        if assigned and not learner.stores_weights:
            raise InputError(
                f"{learner.title} derives its weights from what it has seen, so it cannot go on "
                "from a coef_ or intercept_ that was assigned. olviz.OGD() can."
            )
        new_domain = fitted and learner.domain != fitted.learner.domain
        if (assigned or new_domain) and not learner.domain.contains(weights.ravel()):
            raise InputError(f"{learner.label} cannot go on from a coef_ outside its domain.")
        if assigned:
            machine.set_weights(weights)
        return self.rounds_ if fitted else 0

    def _assigned_weights(self, stream: Stream) -> Floats:
        """`coef_` and `intercept_` as they stand, shaped as the stream's weights are."""
        K, d = stream.K, self.n_features_in_
        coef = np.atleast_2d(finite_array(getattr(self, "coef_", np.zeros((K, d))), "coef_"))
        intercept = finite_array(getattr(self, "intercept_", np.zeros(K)), "intercept_").ravel()
        if coef.shape != (K, d) or intercept.shape != (K,):
            raise InputError(f"coef_ must have {K} × {d} numbers, and intercept_ {K}.")
        if intercept.any() and not self.fit_intercept:
            raise InputError("intercept_ is not 0. To go on from it, set fit_intercept=True.")
        rows = np.column_stack([coef, intercept]) if self.fit_intercept else coef
        return rows.T.reshape(stream.weight_shape)

    def _loss(self, stream: Stream) -> str:
        """Softmax is the logistic loss for more than two classes."""
        many = self.loss == "logistic" and stream.task == "multiclass"
        return self._learner.choose_loss(stream.task, "softmax" if many else self.loss)

    def _scores(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", reset=False)
        scores: Floats = X @ np.transpose(self.coef_) + self.intercept_
        return scores


class OnlineRegressor(RegressorMixin, _Online):  # type: ignore[misc]
    """An online learner as a scikit-learn regressor. It takes the rows in order.

    Args:
        learner: Any olviz learner. The default is `ScInOL2()`.
        loss: "absolute" (the default), "squared" or "linear".
        fit_intercept: Whether to add a feature that is always 1.
        passes: How many times `fit` goes through the rows.
        seed: Chooses NN-PA's pivots.

    A sparse X is made dense, and `sample_weight` is refused.

    >>> import olviz
    >>> OnlineRegressor(olviz.OGD(eta=0.5)).fit([[1], [1]], [9, 9]).coef_.tolist()
    [1.0]
    """

    def fit(self, X: ArrayLike, y: ArrayLike, **extra: Any) -> Self:
        """Learn from the start."""
        return self._learn(Stream(*self._checked(X, y, extra, reset=True)), partial=False)

    def partial_fit(self, X: ArrayLike, y: ArrayLike, **extra: Any) -> Self:
        """Go on with one pass over these rows, from `coef_` and `intercept_` if they are set."""
        first = not self.__sklearn_is_fitted__()
        return self._learn(Stream(*self._checked(X, y, extra, reset=first)), partial=True)

    def predict(self, X: ArrayLike) -> Floats:
        return self._scores(X)


def _gives_probabilities(model: "OnlineClassifier") -> bool:
    usual = model._learner.usual_loss("binary") if isinstance(model._learner, Learner) else ""
    return (model.loss or usual) in ("logistic", "softmax")


class OnlineClassifier(ClassifierMixin, _Online):  # type: ignore[misc]
    """An online learner as a scikit-learn classifier. The classes may have any labels.

    Its parameters are those of `OnlineRegressor`. `loss` is "logistic" (softmax for more than two
    classes), "hinge", "absolute", "squared" or "linear", by default the learner's usual one.

    >>> OnlineClassifier().fit([[1], [-2]], ["up", "down"]).predict([[5]]).tolist()
    ['up']
    """

    def fit(self, X: ArrayLike, y: ArrayLike, **extra: Any) -> Self:
        """Learn from the start."""
        X, y = self._checked(X, y, extra, reset=True)
        check_classification_targets(y)
        return self._classify(X, y, unique_labels(y), partial=False)

    def partial_fit(
        self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None, **extra: Any
    ) -> Self:
        """Go on with one pass over these rows. The first call needs every label, as `classes`."""
        first = not self.__sklearn_is_fitted__()
        X, y = self._checked(X, y, extra, reset=first)
        check_classification_targets(y)
        if first and classes is None:
            raise InputError("The first call of partial_fit needs all the labels, as classes=[…].")
        known = unique_labels(classes) if first else self.classes_
        if classes is not None and not np.array_equal(unique_labels(classes), known):
            raise InputError(f"classes must stay {known.tolist()}, as in the first call.")
        return self._classify(X, y, known, partial=True)

    def _classify(self, X: Any, y: Any, classes: NDArray[Any], *, partial: bool) -> Self:
        if len(classes) < 2:
            raise InputError("A classifier needs at least 2 classes, but there is only 1 class.")
        if strangers := np.setdiff1d(y, classes).tolist():
            raise InputError(f"The label {strangers[0]!r} is not among {classes.tolist()}.")
        if len(classes) > 2 and not get_tags(self).classifier_tags.multi_class:
            raise InputError(
                f"Only binary classification is supported by {self._learner.label}, and there are "
                f"{len(classes)} classes. olviz.ScInOL2() takes any number."
            )
        codes, K = np.searchsorted(classes, y).astype(np.float64), len(classes)
        task, targets = ("binary", 2 * codes - 1) if K == 2 else ("multiclass", codes)
        stream = Stream(X, targets, task, class_names=[str(k) for k in range(K)])
        self._learn(stream, partial=partial)
        self.classes_ = classes
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        scores = self._scores(X)
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        scores = self.decision_function(X)
        chosen = (scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)
        return np.asarray(self.classes_[chosen])

    @available_if(_gives_probabilities)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: ArrayLike) -> Floats:
        scores = self.decision_function(X)
        both = np.column_stack([-scores, scores])
        return np.asarray(expit(both) if scores.ndim == 1 else softmax(scores, axis=1))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        if isinstance(self._learner, Learner):
            tags.classifier_tags.multi_class = self._learner.learns("multiclass")
        return tags
