"""How much data olviz accepts. Whoever runs it can change each limit in the environment."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from olviz.errors import InputError


@dataclass(frozen=True)
class Limit:
    """An upper limit on a count, with the environment variable that overrides it."""

    variable: str
    default: int
    unit: str

    @property
    def value(self) -> int:
        text = os.environ.get(self.variable, str(self.default))
        if not text.isdecimal() or int(text) < 1:
            raise InputError(f"{self.variable} must be a positive whole number, not {text!r}.")
        return int(text)

    def check(self, count: float, what: str) -> None:
        """Refuse `count` if it is past the limit. Call this before spending the memory."""
        if count > self.value:
            raise InputError(
                f"{what} has {count:,.0f} {self.unit}, and the limit is {self.value:,}. "
                f"Use less data, or start olviz with a larger {self.variable}."
            )


FILE_MB = Limit("OLVIZ_MAX_FILE_MB", 200, "MB")
ROWS = Limit("OLVIZ_MAX_ROWS", 2_000_000, "rows")
FEATURES = Limit("OLVIZ_MAX_FEATURES", 2_000, "features")
CELLS = Limit("OLVIZ_MAX_CELLS", 120_000_000, "cells")


def check_size(rows: int, features: int, what: str = "The stream") -> None:
    """Refuse a table of this shape if it is past any limit."""
    ROWS.check(rows, what)
    FEATURES.check(features, what)
    CELLS.check(rows * features, what)


_OWN_RESIDENT, _OWN_MAPPED = 400 * 10**6, 900 * 10**6
"""What Python and the libraries take of the memory, and of the address space, before any data."""


def usable_bytes(root: Path = Path("/")) -> int:
    """How much the machine, the process's control groups and its rlimits leave for data."""
    caps = [(cap, _OWN_RESIDENT) for cap in (sys.maxsize, *_group_caps(root))]
    with suppress(AttributeError, ValueError, OSError):  # not every system can say
        caps.append((os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"), _OWN_RESIDENT))
    with suppress(ImportError):
        import resource

        for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA):
            caps.append((resource.getrlimit(kind)[0], _OWN_MAPPED))
    return min(max(cap - own, cap // 4) for cap, own in caps if cap > 0)


def _group_caps(root: Path) -> Iterator[int]:
    """Linux's limits on the process's control group and those above it, in versions 1 and 2."""
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            group = Path(line.split(":", 2)[2].lstrip("/"))
            for folder in (group, *group.parents):
                for name in (folder / "memory.max", "memory" / folder / "memory.limit_in_bytes"):
                    with suppress(OSError, ValueError):  # absent, or the word "max"
                        yield int((root / "sys/fs/cgroup" / name).read_text())


CACHE_MB = Limit("OLVIZ_CACHE_MB", 2_000, "MB")
"""Room for the largest stream that the default limits allow, and for its runs."""
MEMORY_MB = Limit("OLVIZ_MEMORY_MB", int(0.9 * usable_bytes() / 10**6), "MB")
