"""The settings that say which matrix /completion works on, and its results as files."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from olviz.arrays import Floats
from olviz.errors import InputError
from olviz.experiments.completion.fitting import Completion
from olviz.kit.base_source import Source, naming, table_of
from olviz.kit.cache import cached
from olviz.kit.context import Changes, Choices, Context, Upload, file_name
from olviz.kit.fields import File, group
from olviz.kit.view import Download
from olviz.parameters import Choice, parameter
from olviz.streams.matrix import Matrix, digits, ratings
from olviz.streams.reading.matrix import build_matrix
from olviz.streams.reading.options import MatrixOptions
from olviz.streams.reading.roles import Roles
from olviz.streams.reading.table import unique_names
from olviz.streams.writing import table_csv

MATRICES = {"digits": "Handwritten digits", "ratings": "Generated ratings", "upload": "Your file"}
_NOUNS = {"digits": ("image", "pixel"), "ratings": ("user", "item")}
MOST_CELLS = 5_000_000
"""A larger completed matrix is offered only as its factors."""


@dataclass(frozen=True, kw_only=True)
class MatrixSettings(Source):
    key = "matrix"

    matrix: str = parameter("digits", Choice(label="matrix", options=MATRICES, main=True))
    file: str = parameter(
        "",
        File(
            label="or your matrix",
            help="A grid with blanks, or rows of user, item, rating: CSV, Excel or Parquet.",
            main=True,
        ),
    )
    reading: MatrixOptions = group(MatrixOptions(), when=lambda s: s.matrix == "upload")

    @property
    def identity(self) -> tuple[str, str]:
        """The matrix and its file's hash, which stay when a file is renamed or read differently."""
        return self.matrix, self.file.partition(":")[0]

    @property
    def nouns(self) -> tuple[str, str]:
        """What a row is, and what a column is."""
        return _NOUNS.get(self.matrix, ("row", "column"))

    def load(self, context: Context, seed: int) -> Matrix:
        if self.matrix == "upload":
            upload = context.upload(self.file)
            with naming(upload):
                return upload.read(self.reading, lambda: _read(upload, self.reading))
        return digits() if self.matrix == "digits" else _ratings(seed)

    def name(self, context: Context) -> str:
        return file_name(self.file) if self.is_file else MATRICES[self.matrix]

    def check(self, context: Context) -> None:
        self.load(context, seed=0)

    def resets(self, changes: Changes) -> Changes:
        renamed = {"sheet", "header", "separator", "encoding"} & set(changes)
        return {**dict.fromkeys(Roles._fields if renamed else (), ""), **super().resets(changes)}

    def choices(self, context: Context) -> Choices:
        names = {key: title for key, title in MATRICES.items() if key != "upload"}
        choices: Choices = {"matrix": names}
        with suppress(InputError):
            if self.matrix == "upload":
                table = table_of(context.upload(self.file), self.reading.for_table)
                choices["sheet"] = {name: name for name in table.sheets}
                columns = {"": "Work it out"} | {name: name for name in table.names}
                choices |= dict.fromkeys(Roles._fields, {} if table.shape else columns)
        return choices


_ratings = cached(ratings)


@cached
def _read(upload: Upload, options: MatrixOptions) -> Matrix:
    return build_matrix(table_of(upload, options.for_table), options)


def matrix_downloads(matrix: Matrix, result: Completion, passes: int) -> list[Download]:
    """The completed matrix and its factors, as they stood after this many passes."""
    parts = [f"part {k + 1}" for k in range(len(result.Q))]

    def whole() -> bytes:
        return _grid_csv("row", matrix.names(0), matrix.names(1), result.after(passes).filled())

    def P() -> bytes:
        return _grid_csv("row", matrix.names(0), parts, result.after(passes).P)

    def Q() -> bytes:
        return _grid_csv("column", matrix.names(1), parts, result.after(passes).Q.T)

    factors = [
        Download("The factor P", "P.csv", P),
        Download("The factor Q, transposed", "Q.csv", Q),
    ]
    if matrix.shape[0] * matrix.shape[1] > MOST_CELLS:
        return factors
    label = "The completed matrix at this pass (known entries kept as given)"
    return [Download(label, "completed.csv", whole), *factors]


def _grid_csv(corner: str, rows: list[str], columns: list[str], values: Floats) -> bytes:
    header = unique_names([corner, *columns])[0]
    cells = [np.array(rows, dtype=object), *values.T]
    return table_csv(dict(zip(header, cells, strict=True)))
