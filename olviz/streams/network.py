"""A time limit for scikit-learn's downloads, which have none and take no option for one."""

import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any
from urllib.error import URLError
from urllib.request import Request, urlopen

from olviz.limits import Limit

TIMEOUT = Limit("OLVIZ_DOWNLOAD_PATIENCE", 20, "seconds")
"""How long a server may say nothing."""
_one_download = threading.Lock()


class Stalled(BaseException):
    """It is no Exception, since scikit-learn would wait for the same server seven times more."""


@contextmanager
def time_limit() -> Iterator[None]:
    """Limit the downloads that scikit-learn makes in this block and on this thread.

    Nothing in `urllib` changes, so an opener that the program has installed is used, and stays.
    """
    from sklearn.datasets import _base, _openml

    with (
        _one_download,
        _replaced(_openml, "urlopen", _open),
        _replaced(_base, "urlretrieve", _retrieve),
    ):
        yield


@contextmanager
def _replaced(module: ModuleType, name: str, function: Callable[..., Any]) -> Iterator[None]:
    original, thread = getattr(module, name), threading.get_ident()

    def call(*arguments: Any) -> Any:
        return (function if threading.get_ident() == thread else original)(*arguments)

    setattr(module, name, call)
    try:
        yield
    finally:
        setattr(module, name, original)


def _open(request: Request | str) -> Any:
    try:
        return urlopen(request, timeout=TIMEOUT.value)
    except (TimeoutError, URLError) as error:
        if isinstance(getattr(error, "reason", error), TimeoutError):
            raise Stalled from error
        raise


def _retrieve(url: str, path: str) -> None:
    with _open(url) as reply, open(path, "wb") as file:
        shutil.copyfileobj(reply, file)
