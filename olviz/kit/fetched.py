"""Downloaded data sets. A link can name one, but only a button starts the download."""

import sys
from concurrent.futures import Future, ThreadPoolExecutor, wait

from olviz.errors import InputError
from olviz.kit.context import GET_THE_APP, Unsuitable
from olviz.progress import Progress
from olviz.streams.fetching import PRESETS, dataset_key, dataset_title, fetch
from olviz.streams.stream import Stream

IN_BROWSER = sys.platform == "emscripten"
DOWNLOAD = "download"
"""What a button asks for beside its changes. It is no setting, so that no link can hold it."""
_KEPT = 2
"""Sets in memory. They are public, and so shared, but too large to take turns in the cache."""

_streams: dict[str, Stream] = {}
_downloader = ThreadPoolExecutor(1, thread_name_prefix="olviz-download")


class NotFetched(Unsuitable):
    """The data set is yet to be named, or to be downloaded."""


def fetched(name: str) -> Stream:
    """A data set that has been downloaded. For any other, the error offers the download."""
    if IN_BROWSER:
        raise InputError(f"This site cannot download from OpenML. {GET_THE_APP}")
    if not name.strip():
        raise NotFetched(
            "Type the name or the id of an OpenML data set under the stream's name, or download "
            "one of the ScInOL paper's.",
            [
                (f"Download {line.title}", {"dataset": key, DOWNLOAD: "1"})
                for key, line in PRESETS.items()
            ],
        )
    if (stream := _streams.get(dataset_key(name))) is None:
        title = dataset_title(name)
        raise NotFetched(
            f"{title} is not loaded yet. olviz downloads a data set only when you ask it to, and "
            "uses its copy on disk if it has one.",
            [(f"Download {title}", {DOWNLOAD: "1"})],
        )
    return stream


def download(name: str, progress: Progress) -> None:
    """Wait for a data set. If the visitor moves on, the download still finishes."""
    key = dataset_key(name)
    if key in _streams:
        return
    task: Future[None] = _downloader.submit(_keep, key)
    while not wait([task], 0.1).done:
        progress(0.0, f"Downloading {dataset_title(key)}. A large set takes minutes.")
    task.result()


def _keep(key: str) -> None:
    if key not in _streams:
        _streams[key] = fetch(key)
    for old in list(_streams)[:-_KEPT]:
        del _streams[old]
