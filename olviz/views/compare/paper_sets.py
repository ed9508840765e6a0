"""The data sets of the ScInOL paper's Table 2, beside the stream on show."""

import numpy as np

from olviz.kit.drawing.spread import wide_table
from olviz.player import markup as m
from olviz.player.scene import Text
from olviz.streams.fetching import PRESETS, TABLE_2, shape_of
from olviz.streams.stream import Stream
from olviz.streams.transforms import scale_ratio


def _scale(ratio: float) -> str:
    """As Table 2 writes it.

    >>> _scale(604_712.0), _scale(7.4612)
    ('6.05e5', '7.46')
    """
    if not 1e3 <= ratio < np.inf:
        return m.number(ratio)
    mantissa, exponent = f"{ratio:.2e}".split("e")
    return f"{mantissa}e{int(exponent)}"


def table_2_line(title: str, stream: Stream) -> str:
    features, records, classes = shape_of(stream)
    same = [line for line in TABLE_2.values() if line.shape == shape_of(stream)]
    paper = "".join(f" So has the paper's {e.title}, with scale {_scale(e.scale)}." for e in same)
    return m.aside(
        f"{m.escape(title[:60])} has scale <b>{_scale(scale_ratio(stream))}</b>, "
        f"{m.counted(features, 'feature')}, {records:,} records and {classes} classes.{paper}"
    )


def table_2(title: str, stream: Stream) -> Text:
    def cells(shape: tuple[int, int, int], scale: float) -> list[str]:
        return [*(f"{count:,}" for count in shape), _scale(scale)]

    rows = [
        [f"<b>{m.escape(title[:40])}</b>", *cells(shape_of(stream), scale_ratio(stream)), "on show"]
    ]
    for key, line in TABLE_2.items():
        source = m.button("Download", "fetch_set", key) if key in PRESETS else "upload it"
        rows.append([line.title, *cells(line.shape, line.scale), source])
    notes = m.aside(
        "Scale is the largest feature's L2 norm over the smallest positive one. Bank is "
        "bank-additional-full.csv, from the UCI repository's Bank Marketing. For any other OpenML "
        "set, click the stream's name. The paper misprints MNIST's features as 728."
    )
    header = ["", "features", "records", "classes", "scale", ""]
    return Text(
        table_2_line(title, stream) + wide_table(header, rows) + notes,
        "This stream, and the paper's Table 2",
        size=1.3,
        name="sets",
    )
