"""The worked examples of /projection, each as the parameters of its link."""

from itertools import pairwise

import numpy as np

from olviz.kit.context import Changes
from olviz.parameters import spell_number

_PLAIN = {"variant": "plain", "epsilon": "0", "solver": "pivot", "pivots": "", "seed": "0"}
EXAMPLES = {
    "simplex": _PLAIN | {"w": "0.5,0.9,0.1,0.7,0.3,0.2", "x": "1,1,1,1,1,1", "y": "1"},
    "ties": _PLAIN | {"w": "0,4,1,0,2,3,0,2", "x": "1,2,1,2,2,1,1,1", "y": "4", "pivots": "1,3"},
    "the misprint": _PLAIN | {"w": "3,1", "x": "1,1", "y": "1", "pivots": "1,2"},
    "zero target": _PLAIN | {"w": "3,1", "x": "1,1.5", "y": "0"},
    "Lemma 3": _PLAIN | {"w": "3,1", "x": "1,1.5", "y": "1", "variant": "I", "C": "1.2"},
}


def example_after(settings: Changes) -> str:
    """The example that follows the one with these settings, or else the first."""
    names = list(EXAMPLES)
    for name, following in pairwise(names):
        if EXAMPLES[name].items() <= settings.items():
            return following
    return names[0]


def random_example(d: int, seed: int) -> Changes:
    """A prediction that is too high, in numbers short enough for a blackboard."""
    random = np.random.default_rng([seed, d])
    w, x = random.uniform(0.05, 2, d).round(2), random.uniform(0.3, 1.5, d).round(2)
    y = w @ x * random.uniform(0.1, 0.4)
    vectors = {"w": ",".join(map(spell_number, w)), "x": ",".join(map(spell_number, x))}
    return {**vectors, "y": f"{y:.2g}", "seed": str(seed)}
