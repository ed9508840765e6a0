"""Showing only some of a scene's panels, and sending only the numbers that those need."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from olviz.player.columns import columns_used
from olviz.player.scene import Column, Omitted, Panel, Row, Scene, Sketch, Text

_IN_A_ROW = 3
_STRIPS: dict[type, float] = {Text: 0, Row: 1.4}
"""The height of a wide panel, against that of a row of the others."""


def named_panels(*roots: Panel, when: str = "") -> Iterator[Panel]:
    """Each panel that has a name, with the conditions of the groups around it."""
    for panel in roots:
        condition = "&".join(filter(None, (when, panel.when)))
        if panel.name:
            yield replace(panel, when=condition)
        elif isinstance(panel, Row | Column):
            yield from named_panels(*panel.panels, when=condition)


def picked(scene: Scene, names: Sequence[str]) -> Scene:
    """Those panels alone fill the stage, in that order. With no names, the stage stays as it is.

    The name "all" shows the stage, and every other panel below it.
    """
    found = list(named_panels(scene.stage, *scene.more))
    offered = list(dict.fromkeys(name for panel in found for name in panel.name.split()))
    if "all" in names:
        return replace(scene, offered=offered, picked=["all"])
    names = [name for name in dict.fromkeys(names) if name in offered]
    scene = replace(scene, more=(), offered=offered, picked=names)
    if not names:
        return scene
    strips: list[Panel] = []
    beside: list[list[Panel]] = []
    for n, name in enumerate(names):
        own = [p for p in found if name in p.name.split() and not {*p.name.split()} & {*names[:n]}]
        assert not any(isinstance(panel, Omitted) for panel in own)
        strips += [replace(p, size=_STRIPS.get(type(p), 0.4)) for p in own if p.wide]
        if narrow := [replace(p, size=_share(p), height=0) for p in own if not p.wide]:
            beside.append(narrow)
    row_count = math.ceil(len(beside) / _IN_A_ROW)
    across = math.ceil(len(beside) / row_count) if beside else 1
    rows = [
        Row([panel for group in beside[n : n + across] for panel in group])
        for n in range(0, len(beside), across)
    ]
    if not rows:
        strips = [replace(strip, size=1) if strip.size else strip for strip in strips]
    return replace(scene, stage=Column([*strips, *rows]))


def _share(panel: Panel) -> float:
    """A group keeps the room that its several panels need, and a square picture its width."""
    if isinstance(panel, Sketch) and panel.equal:
        return 1.3
    return 1 if not isinstance(panel, Row | Column) else max(panel.size, 2)


def slimmed(scene: Scene, *kept: str) -> Scene:
    """The scene without the columns that nothing on show refers to, apart from those `kept`."""
    used = {*columns_used(scene), *kept, *(knob.column for knob in scene.knobs)}
    steps = scene.steps and replace(
        scene.steps, data={name: v for name, v in scene.steps.data.items() if name in used}
    )
    return replace(scene, data={n: v for n, v in scene.data.items() if n in used}, steps=steps)
