"""`olviz.run` charges the memory budget itself, so a page has no need of this."""

from olviz.engine.footprint import running

__all__ = ["running"]
