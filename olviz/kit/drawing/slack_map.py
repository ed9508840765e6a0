"""A colour map of the slack in an inequality: its larger side less its smaller side."""

import numpy as np

from olviz.arrays import Floats
from olviz.kit.drawing.charts import Series, extent
from olviz.kit.drawing.style import FAINT, INK, PAPER
from olviz.player.markup import number


def slack_contours(x: Floats, y: Floats, slack: Floats, color: str) -> Series:
    """Contours of a slack with a row for each y. The colour is strongest where it is tightest.

    The levels rise by equal factors, so that a valley shows however steep its sides are.
    """
    largest = float(slack[np.isfinite(slack)].max(initial=1e-300))
    powers = np.log10(np.where(np.isfinite(slack), np.maximum(slack, largest * 1e-4), np.nan))
    low, high = extent(powers)
    gap, ticks = (high - low) / 12, np.linspace(low, high, 5)
    return {
        "type": "contour",
        "x": x,
        "y": y,
        "z": powers,
        "hoverinfo": "skip",
        "opacity": 0.7,
        "colorscale": [[0, color], [1, PAPER]],
        "contours": {"start": low + gap / 2, "end": high, "size": gap or 1},
        "line": {"color": FAINT, "width": 1},
        "colorbar": {
            "thickness": 12,
            "outlinewidth": 0,
            "tickvals": ticks,
            "ticktext": [number(10.0**tick, 2) for tick in ticks],
            "tickfont": {"color": INK},
        },
    }
