"""A few rows and columns of a matrix as pictures: a table of numbers, or a sheet of images."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from olviz.arrays import Floats, Ints
from olviz.engine.loop import Entries
from olviz.experiments.completion.fitting import CORNER
from olviz.experiments.completion.split import Split
from olviz.kit.drawing.names import shortened
from olviz.player.marks import Pixels
from olviz.player.markup import number
from olviz.player.scene import Scale
from olviz.views.completion.source import MatrixSettings

GAP, _DARKEST = 255, 254
_SIDE, _IMAGES = 8, 12
"""A digit's pixels a side, and the digits on a sheet."""
_ROWS, _CHARACTERS = 10, 28
"""A table's rows, and the room for the numbers in one of them."""


@dataclass(frozen=True, eq=False)
class Corner:
    """The rows and columns on show. They come from those whose factors `History` keeps."""

    split: Split
    rows: Ints
    columns: Ints
    images: bool
    nouns: tuple[str, str]

    @classmethod
    def of(cls, split: Split, source: MatrixSettings) -> "Corner":
        """The first images, or else the rows and columns that have the most known entries."""
        if source.matrix == "digits":
            return cls(split, np.arange(_IMAGES), np.arange(_SIDE**2), True, source.nouns)
        matrix = split.matrix
        entries = Entries(matrix.rows, matrix.columns, matrix.values)
        known = ~np.isnan(_first_cells(entries, matrix.shape))
        widest = max(len(number(matrix.values.max() / share, 2)) for share in (1, 3))
        columns = _largest(known.sum(axis=0), _CHARACTERS // (max(widest, 3) + 1))
        rows = _largest(known[:, columns].sum(axis=1), _ROWS)
        return cls(split, rows, columns, False, source.nouns)

    def values(self, entries: Entries) -> Floats:
        """The entries that fall in it, with NaN elsewhere."""
        return _first_cells(entries, self.split.matrix.shape)[np.ix_(self.rows, self.columns)]

    def laid_out(self, grid: NDArray[Any], between: int = 0) -> NDArray[Any]:
        """(…, rows, columns) as it is drawn. Images go on an upright sheet, a pixel apart."""
        if not self.images:
            return grid
        *frames, count, _ = grid.shape
        across = math.ceil(math.sqrt(0.75 * count))
        down, tile = math.ceil(count / across), _SIDE + 1
        tiles = np.full((*frames, down * across, tile, tile), between, grid.dtype)
        tiles[..., :count, :_SIDE, :_SIDE] = grid.reshape(*frames, count, _SIDE, _SIDE)
        sheet = tiles.reshape(*frames, down, across, tile, tile).swapaxes(-3, -2)
        return sheet.reshape(*frames, down * tile, across * tile)[..., :-1, :-1]

    def nearest(self, x: float, y: float) -> int | None:
        """The observed entry nearest to a click, which counts cells from the top left."""
        observed = self.split.observed
        numbered = observed._replace(y=np.arange(len(observed.y), dtype=np.float64))
        picture = self.laid_out(self.values(numbered), -1)
        down, across = np.nonzero(picture >= 0)
        if not len(down):
            return None
        closest = np.hypot(across + 0.5 - x, down + 0.5 - y).argmin()
        return int(picture[down[closest], across[closest]])

    def axes(self, height: int, width: int) -> tuple[Scale, Scale]:
        """The x and y axes of so many cells. Those of a table name its columns and its rows."""
        x, y = Scale(0, width, ticks=()), Scale(height, 0, ticks=())
        if self.images:
            return x, y
        return self._named(x, 1, 40 // len(self.columns)), self._named(y, 0, 11)

    def _named(self, scale: Scale, axis: int, letters: int) -> Scale:
        matrix, indices = self.split.matrix, (self.rows, self.columns)[axis].tolist()
        ticks = [(n + 0.5, shortened(matrix.name(axis, i), letters)) for n, i in enumerate(indices)]
        label = self.nouns[axis]
        if len(indices) < matrix.shape[axis]:
            label += f" ({len(indices)} of {matrix.shape[axis]:,})"
        return replace(scale, label=label, ticks=ticks)


def pixels(height: int, width: int, values: Floats | str, **look: Any) -> Pixels:
    """A picture in which a cell is a unit square."""
    return Pixels(x=0, y=0, x2=width, y2=height, columns=width, values=values, **look)


@np.errstate(all="ignore")
def shades(values: Floats, darkest: float | Floats) -> NDArray[np.uint8]:
    """Values as `Pixels` takes them. A NaN is a gap."""
    levels = np.nan_to_num(values / darkest).clip(0, 1) * _DARKEST
    return np.where(np.isnan(values), GAP, levels.round()).astype(np.uint8)


def _first_cells(entries: Entries, shape: tuple[int, int]) -> Floats:
    """The matrix's first rows and columns, with NaN where there is none of these entries."""
    grid = np.full(np.minimum(shape, CORNER), np.nan)
    inside = entries.part((entries.own < CORNER[0]) & (entries.other < CORNER[1]))
    grid[inside.own, inside.other] = inside.y
    return grid


def _largest(counts: Ints, most: int) -> Ints:
    """The places of the largest counts, in order."""
    return np.sort(np.argsort(-counts, kind="stable")[:most])
