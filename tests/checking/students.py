"""The rules as students might write them: other names, loops, lists, and other solvers."""

import math
import random

import numpy as np

import olviz


class LoopedScInOL2(olviz.CustomLearner):
    def start(self, shape):
        d = shape[0]
        return {
            "biggest": [0] * d,
            "total": [0] * d,
            "squares": [0] * d,
            "money": [1] * d,
            "bet": [0] * d,
        }

    def weights(self, state, x, t):
        for i in range(len(x)):
            state.biggest[i] = max(state.biggest[i], abs(x[i]))
            root = math.sqrt(state.squares[i] + state.biggest[i] ** 2)
            if root > 0:
                lean = state.total[i] / root
                state.bet[i] = math.copysign(min(abs(lean), 1), lean) / (2 * root) * state.money[i]
        return list(state.bet)

    def update(self, state, x, y, g, t):
        for i, feature in enumerate(x):
            state.total[i] -= g * feature
            state.squares[i] += (g * feature) ** 2
            state.money[i] -= g * feature * state.bet[i]


class OtherConventions(olviz.CustomLearner):
    """ScInOL₂ with G of the other sign, S in place of S², M stored late and θ stored clipped."""

    eps = 1.0

    def start(self, shape):
        zeros = dict.fromkeys(["M", "G", "S", "theta", "w"], np.zeros(shape))
        return zeros | {"η": self.eps * np.ones(shape)}

    def weights(self, state, x, t):
        r = np.hypot(state.S, np.maximum(state.M, np.abs(x))) + 1e-12
        state.theta = np.clip(-state.G / r, -1, 1)
        state.w = state.theta * state.η / r / 2
        return state.w

    def update(self, state, x, y, g, t):
        state.η *= 1 - g * x * state.w / state.η
        state.M = np.maximum(state.M, np.abs(x))
        state.G += g * x
        state.S = np.hypot(state.S, g * x)


class ManyClasses(olviz.CustomLearner):
    """Algorithm 4, with a column for each class."""

    tasks = ("regression", "binary", "multiclass")
    epsilon: float = 1.0

    def start(self, shape):
        return {n: np.zeros(shape) for n in ("M", "G", "S2", "w")} | {
            "eta": np.full(shape, self.epsilon)
        }

    def weights(self, s, x, t):
        s.M = np.maximum(s.M.T, abs(x)).T
        r = np.sqrt(s.S2 + s.M**2)
        s.w = np.nan_to_num(np.clip(s.G / r, -1, 1) * s.eta / (2 * r))
        return s.w

    def update(self, s, x, y, g, t):
        gradient = np.multiply.outer(x, g)
        s.G -= gradient
        s.S2 += gradient**2
        s.eta -= gradient * s.w


class MaskedScInOL1(olviz.CustomLearner):
    def start(self, shape):
        return {n: np.zeros(shape) for n in ("M", "G", "S")} | {"β": np.ones(shape), "rounds": 0}

    def weights(self, state, x, t):
        state.rounds += 1
        state.M = np.fmax(state.M, np.fabs(x))
        seen, on, w = state.M > 0, x != 0, np.zeros(len(x))
        r2 = state.S + state.M * state.M
        state.β[on] = np.minimum(state.β[on], r2[on] / x[on] ** 2 / state.rounds)
        theta = state.G[seen] / r2[seen] ** 0.5
        w[seen] = state.β[seen] * np.sign(theta) * np.expm1(abs(theta) / 2) / 2 / r2[seen] ** 0.5
        return w

    def update(self, state, x, y, g, t):
        state.G -= g * x
        state.S += g * g * x * x


class KTAhead(olviz.CustomLearner):
    """It makes the next bet at the end of each update."""

    def start(self, shape):
        return {"w": np.zeros(shape), "coins": np.zeros(shape), "won": np.zeros(shape)}

    def update(self, state, x, y, g, t):
        coin = -g * x
        state.won += coin * state.w
        state.coins += coin
        state.w = state.coins / (t + 1) * (1 + state.won)


class ListOGD(olviz.CustomLearner):
    def update(self, state, x, y, g, t):
        moved = [w - 0.1 * g * feature for w, feature in zip(state.w, x, strict=True)]
        shrink = max(1, math.hypot(*moved))
        state.w = [w / shrink for w in moved]


class LateProjection(olviz.CustomLearner):
    lr: float = 0.1

    def weights(self, state, x, t):
        state.w = olviz.Ball(1).project(state.w)
        return state.w

    def update(self, state, x, y, g, t):
        state.w -= self.lr * g * x


def by_sorting(w, x, z):
    pairs = sorted(((a / b, a, b) for a, b in zip(w, x, strict=True) if b > 0), reverse=True)
    top = bottom = 0
    theta = pairs[0][0]
    for ratio, a, b in pairs:
        top, bottom = top + a * b, bottom + b * b
        if ratio > (top - z) / bottom:
            theta = (top - z) / bottom
    return theta


def by_cumulative_sums(w, x, z):
    w, x = w[x > 0], x[x > 0]
    order = np.argsort(-w / x)
    return np.max((np.cumsum((w * x)[order]) - z) / np.cumsum(x[order] ** 2))


def by_bisection(w, x, z):
    low, high = 0.0, 1e3
    while high - low > 1e-11:
        middle = (low + high) / 2
        if np.maximum(w - middle * x, 0) @ x > z:
            low = middle
        else:
            high = middle
    return high


def by_sets(w, x, z):
    undecided, s, sigma = set(np.flatnonzero(x)), 0, 0
    if z == 0:
        return 1e9
    while undecided:
        k = random.choice(sorted(undecided))
        greater = {j for j in undecided if w[j] * x[k] >= w[k] * x[j]}
        more, steeper = sum(w[j] * x[j] for j in greater), sum(x[j] ** 2 for j in greater)
        if w[k] - (s + more - z) / (sigma + steeper) * x[k] > 0:
            s, sigma, undecided = s + more, sigma + steeper, undecided - greater
        else:
            undecided = greater - {k}
    return (s - z) / sigma


class SortingNNPA(olviz.CustomLearner):
    """It caps the root, in place of Lemma 3's test."""

    C: float = 0.1
    eps: float = 0.1

    def update(self, state, x, y, g, t):
        error = float(np.dot(state.w, x)) - y
        if error < -self.eps and x @ x > 0:
            state.w += min(self.C, (-error - self.eps) / (x @ x)) * x
        elif error > self.eps:
            state.w -= min(self.C, by_sorting(state.w, x, y + self.eps)) * x
            state.w[state.w < 0] = 0


class BisectingNNPA(olviz.CustomLearner):
    def update(self, state, x, y, g, t):
        loss = abs(state.w @ x - y) - 0.1
        if loss > 0 and g < 0:
            state.w = state.w + min(0.1, loss / (x @ x)) * x
        elif loss > 0:
            state.w = (state.w - min(0.1, by_bisection(state.w, x, y + 0.1)) * x).clip(0)


class PlainAdaGrad(olviz.CustomLearner):
    def start(self, shape):
        return {"w": np.zeros(shape), "S2": np.zeros(shape)}

    def update(self, state, x, y, g, t):
        state.S2 += (g * x) ** 2
        state.w -= np.where(state.S2 > 0, 0.1 * g * x / np.sqrt(state.S2), 0)


class PlainPerceptron(olviz.CustomLearner):
    def update(self, state, x, y, g, t):
        if y * sum(state.w * x) <= 0:
            state.w += y * x


class Leader(olviz.CustomLearner):
    def start(self, shape):
        return {"G": np.zeros(shape)}

    def weights(self, state, x, t):
        return state.G / (np.linalg.norm(state.G) or 1)

    def update(self, state, x, y, g, t):
        state.G -= g * x
