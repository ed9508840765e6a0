"""Data sets too large to ship: those of the ScInOL paper's Table 2, and any other on OpenML.

`fetch` is the only code in olviz that uses the network, and it does so through scikit-learn,
which keeps each download in ~/scikit_learn_data.
"""

import re
from dataclasses import dataclass
from http.client import HTTPException
from json import JSONDecodeError
from typing import Any
from urllib.error import HTTPError

from olviz import limits
from olviz.errors import InputError
from olviz.streams.network import Stalled, time_limit
from olviz.streams.reading import ReadOptions, build_stream, spell_kinds
from olviz.streams.reading.options import NUMBER
from olviz.streams.stream import Stream


@dataclass(frozen=True)
class PaperDataset:
    """A data set as the ScInOL paper's Table 2 describes it."""

    title: str
    features: int
    records: int
    classes: int
    scale: float
    openml: int | None = None

    @property
    def shape(self) -> tuple[int, int, int]:
        return self.features, self.records, self.classes


TABLE_2 = {
    "bank": PaperDataset("Bank", 53, 41_188, 2, 6.05e5),
    "census": PaperDataset("Census-Income (KDD)", 381, 299_285, 2, 1.81e6, 4535),
    "covertype": PaperDataset("Covertype", 54, 581_012, 7, 1.31e6),
    "madelon": PaperDataset("Madelon", 500, 2_600, 2, 1.09, 1485),
    "mnist": PaperDataset("MNIST", 784, 70_000, 10, 5.83e3, 554),  # the paper misprints 784 as 728
    "shuttle": PaperDataset("Shuttle", 9, 58_000, 7, 7.46, 40685),
}
PRESETS = {key: TABLE_2[key] for key in ("shuttle", "madelon", "mnist", "census", "covertype")}
"""Covertype has a fetcher of its own. Bank is a file to upload: bank-additional-full.csv at UCI."""


def shape_of(stream: Stream) -> tuple[int, int, int]:
    return stream.d, stream.T, len(stream.class_names)


def dataset_key(name: str) -> str:
    """One spelling for each data set, checked, since it becomes part of a URL and of a path.

    >>> dataset_key(" MNIST"), dataset_key("554"), dataset_key("credit-g")
    ('mnist', 'mnist', 'credit-g')
    """
    key = name.strip().lower()
    if not re.fullmatch(r"[1-9][0-9]{0,8}|(?!\d+$)[a-z0-9][a-z0-9_.()+-]{0,127}", key):
        raise InputError(
            "Name a data set by its OpenML id or name, such as 31 or credit-g, or by one of "
            f"{', '.join(PRESETS)}."
        )
    return {str(line.openml): k for k, line in PRESETS.items() if line.openml}.get(key, key)


def dataset_title(name: str) -> str:
    preset = PRESETS.get(name.strip().lower())
    return preset.title if preset else f"OpenML {name.strip()[:60] or 'data set'}"


def fetch(name: str) -> Stream:
    """Download a preset, or an OpenML set by name or id. It is read as an upload would be."""
    key, title = dataset_key(name), dataset_title(name)
    try:
        with time_limit():
            bunch = _download(key)
    except (Stalled, TimeoutError) as error:
        raise InputError(
            f"The download of {title} has stalled, so olviz gave it up. Try again later, or "
            "upload the data as a file."
        ) from error
    except HTTPError as error:
        raise InputError(
            f"The server refused {title} (HTTP {error.code}). Check its name, or try again later."
        ) from error
    except (OSError, HTTPException) as error:
        raise InputError(
            f"Could not download {title}: there seems to be no network where olviz runs "
            f"({getattr(error, 'reason', error)}). Connect it and try again, or upload the data "
            "as a file."
        ) from error
    except (JSONDecodeError, UnicodeDecodeError) as error:
        raise InputError(
            f"Could not download {title}: a web page came back in place of the data. If the "
            "network where olviz runs has a login page, log in and try again."
        ) from error
    except ValueError as error:  # scikit-learn's OpenMLError is one
        raise InputError(f"Could not get {title}: {error} Check it on openml.org.") from error
    stream = _as_stream(bunch, title)
    return stream.replace(notes=(*stream.notes, *differences(stream, key)))


def differences(stream: Stream, name: str) -> list[str]:
    """A sentence if this is a preset, and its shape is not that in Table 2."""
    line = PRESETS.get(dataset_key(name))
    if line is None or shape_of(stream) == line.shape:
        return []
    words = "{:,} features, {:,} records and {:,} classes".format
    return [
        f"This download of {line.title} has {words(*shape_of(stream))}, but the ScInOL paper's "
        f"Table 2 has {words(*line.shape)}."
    ]


def _download(key: str) -> Any:
    from sklearn import datasets  # slow to import, so not at the top

    if key == "covertype":
        return datasets.fetch_covtype(as_frame=True, n_retries=1)
    which: dict[str, object] = {"name": key}
    if key in PRESETS or key.isdecimal():
        which = {"data_id": PRESETS[key].openml if key in PRESETS else int(key)}
    # Under pandas 3.1 the faster parser raises a TypeError on categories that are numbers.
    return datasets.fetch_openml(**which, parser="liac-arff", n_retries=1)


def _as_stream(bunch: Any, title: str) -> Stream:
    """The target is the one that the source names, or else the last column."""
    import pandas as pd  # here, since these would slow every start

    from olviz.streams.reading.frames import frame_table

    rows, columns = bunch.data.shape
    limits.check_size(rows, columns, title)
    frame, targets = bunch.frame, list(bunch.target_names)
    if frame is None:  # a sparse set
        frame = pd.DataFrame(bunch.data.toarray(), columns=bunch.feature_names)
        for column, levels in bunch.categories.items():  # each cell is a level's position
            if column in frame:
                frame[column] = pd.Categorical.from_codes(
                    frame[column].fillna(-1).astype(int), levels
                )
        if targets:
            frame[targets[0]] = bunch.target.reshape(len(frame), -1)[:, 0]
    frame = frame.drop(columns=targets[1:], errors="ignore")
    target = targets[0] if targets else frame.columns[-1]
    # The source has typed its columns, so none is left out for being constant or for counting up.
    numbers = {
        position: NUMBER
        for position, (column, dtype) in enumerate(frame.dtypes.items())
        if dtype.kind in "iuf" and column != target and frame[column].notna().any()
    }
    options = ReadOptions(target=str(target).strip(), missing="fill", kinds=spell_kinds(numbers))
    return build_stream(frame_table(frame), options).stream
