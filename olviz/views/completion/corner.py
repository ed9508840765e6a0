"""A few rows and columns of a matrix as pictures: a table of numbers, or a sheet of images."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from olviz.arrays import Floats, Ints
from olviz.engine.loop import Entries
from olviz.experiments.completion.fitting import CORNER, History
from olviz.experiments.completion.split import Split
from olviz.kit.drawing.style import BLUE, FAINT, INK, learner_style
from olviz.learners.nnpa import NNPA
from olviz.player.marks import Boxes, Labels, Mark, Pixels, Segments
from olviz.player.markup import number
from olviz.player.scene import Columns, Scale, Sketch
from olviz.views.completion.source import MatrixSettings

_GAP, _DARKEST = 255, 254
_SIDE, _IMAGES = 8, 12
"""A digit's pixels a side, and the digits on a sheet."""
_ROWS, _CHARACTERS = 10, 28
"""A table's rows, and the room for the numbers in one of them."""
_GUESS = learner_style(NNPA()).color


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
        known = ~np.isnan(_kept(Entries(matrix.rows, matrix.columns, matrix.values), matrix.shape))
        widest = max(len(number(matrix.values.max() / share, 2)) for share in (1, 3))
        columns = _largest(known.sum(axis=0), _CHARACTERS // (max(widest, 3) + 1))
        rows = _largest(known[:, columns].sum(axis=1), _ROWS)
        return cls(split, rows, columns, False, source.nouns)

    def values(self, entries: Entries) -> Floats:
        """The entries that fall in it, with NaN elsewhere."""
        return _kept(entries, self.split.matrix.shape)[np.ix_(self.rows, self.columns)]

    def laid_out(self, grid: NDArray[Any], blank: int = 0) -> NDArray[Any]:
        """(…, rows, columns) as it is drawn. Images go on an upright sheet, a pixel apart."""
        if not self.images:
            return grid
        *frames, count, _ = grid.shape
        across = int(np.ceil(np.sqrt(0.75 * count)))
        down, tile = -(-count // across), _SIDE + 1
        tiles = np.full((*frames, down * across, tile, tile), blank, grid.dtype)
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

    def pictures(self, history: History) -> tuple[list[Sketch], Columns]:
        """The seen and hidden entries, the seen ones alone, and those with gaps filled from PQ."""
        observed = self.values(self.split.observed)
        known = np.where(np.isnan(observed), self.values(self.split.hidden), observed)
        empty_rows, empty_columns = self.split.matrix.empty
        learnt = ~(empty_rows[self.rows, None] | empty_columns[self.columns])
        PQ = history.P[:, self.rows] @ history.Q[:, self.columns].swapaxes(1, 2)
        guesses = np.where(np.isnan(observed) & learnt, PQ, np.nan)
        darkest = float(np.nan_to_num(known).max()) or 1.0

        def shades(grid: Floats) -> Floats:
            return self.laid_out(_shades(grid, darkest)).ravel().astype(np.float64)

        shape = self.laid_out(observed).shape
        seen, guessed = (
            self._pixels(shape, shades(observed)),
            self._pixels(shape, "guessed", _GUESS),
        )
        marks = [
            [self._pixels(shape, shades(known)), *self._numbers(known)],
            [seen, _key("not seen", "var(--ol-gap)"), *self._numbers(observed)],
            [
                self._pixels(shape, shades(np.nan_to_num(observed))),
                guessed,
                _key("guess", _GUESS),
                *self._numbers(observed),
            ],
        ]
        data = {"guessed": self.laid_out(_shades(np.nan_to_num(guesses), darkest))}
        if not self.images:
            down, across = np.indices(shape).reshape(2, -1) + 0.5
            across[np.isnan(guesses[0]).ravel()] = np.nan
            marks[2].append(Labels(x=across, y=down, text="«guesses:2»", color=_GUESS))
            data["guesses"] = guesses
        titles = ("Seen and hidden together", "What the learner sees", "With its gaps filled")
        names = [self._axis(0, self.rows, 11), self._axis(1, self.columns, 40 // len(self.columns))]
        y, x = names if not self.images else _bare_axes(shape)
        sketches = [
            Sketch(title=title, x=x, y=y, equal=self.images, marks=own, action="follow")
            for title, own in zip(titles, marks, strict=True)
        ]
        return sketches, {name: grids.reshape(len(PQ), -1) for name, grids in data.items()}

    def parts(self, history: History, **panel: Any) -> tuple[Sketch, Columns]:
        """Q's rows, each shaded up to its own largest entry."""
        Q = history.Q[:, self.columns].swapaxes(1, 2)
        sheets = self.laid_out(_shades(Q, Q.max(axis=2, keepdims=True)))
        height, width = shape = sheets.shape[1:]
        whole: Any = {"x": 0, "y": 0, "x2": width, "y2": height}
        marks: list[Mark] = [
            Pixels(**whole, values="parts", columns=width, color=BLUE),
            Boxes(**whole, hollow=True, color=FAINT),
        ]
        y, x = _bare_axes(shape)
        if self.images:  # a part is too faint to show where its own image ends
            down, across = (np.arange(_SIDE + 0.5, size, _SIDE + 1) for size in shape)
            marks += [
                Segments(x=across, y=0, x2=across, y2=height, color=FAINT, width=1),
                Segments(x=0, y=down, x2=width, y2=down, color=FAINT, width=1),
            ]
        else:
            ticks = [(k + 0.5, str(k + 1)) for k in range(height)]
            y, x = Scale(height, 0, "part", ticks=ticks), self._axis(1, self.columns, 10)
        title = "The learnt parts: Q's rows"
        sketch = Sketch(title=title, x=x, y=y, equal=self.images, marks=marks, **panel)
        return sketch, {"parts": sheets.reshape(len(Q), -1)}

    def _pixels(self, shape: tuple[int, ...], values: Floats | str, color: str = INK) -> Pixels:
        """Under numbers, the shades are lighter."""
        height, width = shape
        whole: Any = {"x": 0, "y": 0, "x2": width, "y2": height, "columns": width}
        return Pixels(**whole, values=values, color=color, opacity=1 if self.images else 0.35)

    def _numbers(self, grid: Floats) -> list[Mark]:
        given = ~np.isnan(grid)
        down, across = np.argwhere(given).T + 0.5
        if self.images or not len(down):
            return []
        texts = [number(value, 2) for value in grid[given]]
        return [Labels(x=across, y=down, text=texts)]

    def _axis(self, axis: int, indices: Ints, letters: int) -> Scale:
        """The names of the rows (axis 0) or of the columns on show."""
        matrix, count = self.split.matrix, len(indices)
        names = (_without_middle(matrix.name(axis, index), letters) for index in indices.tolist())
        label = self.nouns[axis]
        if count < matrix.shape[axis]:
            label += f" ({count} of {matrix.shape[axis]:,})"
        low, high = (0, count) if axis else (count, 0)
        return Scale(low, high, label, ticks=[(n + 0.5, name) for n, name in enumerate(names)])


def _kept(entries: Entries, shape: tuple[int, int]) -> Floats:
    """The matrix's first rows and columns, with NaN where there is none of these entries."""
    grid = np.full(np.minimum(shape, CORNER), np.nan)
    inside = entries.part((entries.own < CORNER[0]) & (entries.other < CORNER[1]))
    grid[inside.own, inside.other] = inside.y
    return grid


def _without_middle(name: str, most: int) -> str:
    """A name of at most this many characters. Long names often differ only at the end.

    >>> _without_middle("Customer number 17", 8)
    'Custo…17'
    """
    end = most // 3
    return name if len(name) <= most else f"{name[: most - end - 1]}…{name[-end:]}"


def _largest(counts: Ints, most: int) -> Ints:
    return np.sort(np.argsort(-counts, kind="stable")[:most])


@np.errstate(all="ignore")
def _shades(values: Floats, darkest: float | Floats) -> NDArray[Any]:
    shades = np.nan_to_num(values / darkest).clip(0, 1) * _DARKEST
    return np.where(np.isnan(values), _GAP, shades.round()).astype(np.uint8)


def _bare_axes(shape: tuple[int, ...]) -> list[Scale]:
    return [Scale(shape[0], 0, ticks=()), Scale(0, shape[1], ticks=())]


def _key(name: str, color: str) -> Boxes:
    """An entry in a picture's key, with no shape of its own."""
    return Boxes(x=np.nan, y=0, x2=0, y2=0, color=color, name=name)
