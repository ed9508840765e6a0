"""The data sets of the ScInOL paper's Table 2, beside the stream on show."""

from olviz.kit.drawing.spread import wide_table
from olviz.player import markup as m
from olviz.player.scene import Text
from olviz.streams.fetching import PRESETS, TABLE_2, shape_of
from olviz.streams.stream import Stream
from olviz.streams.transforms import scale_ratio


def table_2(title: str, stream: Stream) -> Text:
    """The panel "sets". `title` is plain text that names the stream."""

    def cells(shape: tuple[int, int, int], scale: float) -> list[str]:
        return [*(f"{count:,}" for count in shape), m.number(scale)]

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
    html = wide_table(header, rows) + notes
    return Text(html, "This stream, and the paper's Table 2", size=1.3, name="sets")
