"""The way to /projection, with an update from another page's run."""

from typing import Any

import numpy as np

from olviz.arrays import Floats
from olviz.errors import InputError
from olviz.kit.location import link_to
from olviz.learners.nnpa import NNPA

MOST_DIMENSIONS = 64
"""The weights that /projection can hold."""


def to_blackboard(
    learner: NNPA, w: Floats, x: Floats, y: float, seed: int, t: int, origin: str = ""
) -> str:
    """The link to this update. Its pivots are those of round t of a run with this seed."""
    if len(w) > MOST_DIMENSIONS:
        raise InputError(
            f"This update has {len(w):,} weights, and the blackboard holds {MOST_DIMENSIONS}. "
            "Step into the search here instead."
        )
    if not np.isfinite(w).all():
        raise InputError("The run has diverged by then. Choose an earlier update.")
    update: dict[str, Any] = {"w": tuple(w), "x": tuple(x), "y": y, "learner": learner}
    return link_to("projection", **update, seed=seed, round=t, origin=origin)
