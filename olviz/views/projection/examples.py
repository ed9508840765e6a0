"""The worked examples of /projection, each as the parameters of its link."""

from typing import NamedTuple

import numpy as np

from olviz.kit.context import Changes
from olviz.parameters import Numbers


class Example(NamedTuple):
    label: str
    settings: Changes


def _example(label: str, w: str, x: str, y: str, **more: str) -> Example:
    usual = {"variant": "plain", "epsilon": "0", "solver": "pivot", "pivots": "", "seed": "0"}
    return Example(label, {"w": w, "x": x, "y": y, "round": "1", **usual, **more})


EXAMPLES = {
    "passive": _example("passive", "2,1", "1,1.5", "3.4", epsilon="0.5"),
    "low": _example("too low", "2,0.5", "1,1.5", "4.2", epsilon="0.25"),
    "high": _example("too high", "3,2.5", "1,1.5", "3", epsilon="0.25"),
    "clipped": _example("clipped", "3,1", "1,1.5", "1", epsilon="0.25"),
    "capped": _example("Lemma 3", "3,1", "1,1.5", "1", epsilon="0.25", variant="I", C="1.2"),
    "simplex": _example("simplex", "0.5,0.9,0.1,0.7,0.3,0.2", "1,1,1,1,1,1", "1"),
    "ties": _example("ties", "0,4,1,0,2,3,0,2", "1,2,1,2,2,1,1,1", "4", pivots="1,3"),
    "zero": _example("zero target", "3,1", "1,1.5", "0"),
    "misprint": _example("the misprint", "3,1", "1,1", "1", pivots="1,2"),
}


def example_after(settings: Changes) -> str:
    """The key of the example that follows the one with these settings, or else of the first."""
    keys = list(EXAMPLES)
    on_show = [
        n for n, key in enumerate(keys) if EXAMPLES[key].settings.items() <= settings.items()
    ]
    return keys[(on_show[0] + 1) % len(keys) if on_show else 0]


def random_example(d: int, seed: int) -> Changes:
    """A prediction that is too high, in numbers short enough for a blackboard."""
    random = np.random.default_rng([seed, d])
    w, x = random.uniform(0.05, 2, d).round(2), random.uniform(0.3, 1.5, d).round(2)
    y = w @ x * random.uniform(0.1, 0.4)
    spell = Numbers(label="").spell
    return {"w": spell(tuple(w)), "x": spell(tuple(x)), "y": f"{y:.2g}", "seed": str(seed)}
