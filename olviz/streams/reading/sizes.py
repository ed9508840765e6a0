"""What keeps a parser within the size limit, and lets its work be stopped."""

import io
import math

from olviz import limits
from olviz.progress import stop_if_abandoned

MB = 2**20


def check_bytes(count: int, what: str = "The file") -> None:
    limits.FILE_MB.check(math.ceil(count / MB), what)


class Stoppable(io.BytesIO):
    """Bytes for a library to parse. Its work can be stopped whenever it comes for more."""

    def read(self, size: int | None = -1) -> bytes:
        stop_if_abandoned()
        return super().read(size)

    def __next__(self) -> bytes:
        stop_if_abandoned()
        return super().__next__()
