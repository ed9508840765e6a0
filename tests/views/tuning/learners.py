"""An own learner for the pages that run many learners."""

import olviz


class Faulty(olviz.CustomLearner):
    key = "faulty"
    fails_in: float = olviz.parameter(7.0, olviz.Number(label="round", low=0, high=10))

    def update(self, state, x, y, g, t):
        state.w -= 1e-6 * g * x * (1 / (t != self.fails_in))
