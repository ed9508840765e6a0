"""Leaving out the panels that no link has asked for."""

from collections.abc import Sequence

from olviz.player.picking import named_panels
from olviz.player.scene import Omitted, Panel


def omitted(panels: Sequence[Panel]) -> list[Panel]:
    """Only the panels' names, which stay on offer. A scene then has far fewer marks to check."""
    return [Omitted(name=panel.name) for panel in named_panels(*panels)]
