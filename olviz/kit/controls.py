"""The control that a declared setting gets, in a drawer or as a knob under the picture."""

import math
from collections.abc import Mapping
from dataclasses import replace

from olviz.engine.learner import Learner
from olviz.kit.fields import Factors, File, Lineup
from olviz.kit.link import Setting
from olviz.kit.typed import Lines
from olviz.limits import FILE_MB
from olviz.parameters import Choice, Flag, Integer, Number, spell_number
from olviz.player.scene import Control
from olviz.registry import LEARNERS

_LONGEST_LIST = 5_000
KNOB_KINDS = ("slider", "whole", "flag", "radio", "list", "text", "textarea")


def knob(setting: Setting, offered: Mapping[str, str] | None) -> Control | None:
    """A whole number that has a usual range is dragged here, and not stepped."""
    control, spec = control_for(setting, offered, setting.text), setting.spec
    if control and isinstance(spec, Integer) and spec.usual:
        stops = slider_stops(Number(label="", low=spec.usual[0], high=spec.usual[1], log=True))
        return replace(control, kind="slider", options=[(s, "") for s in stops if s.isdecimal()])
    return control if control and control.kind in KNOB_KINDS else None


def control_for(setting: Setting, offered: Mapping[str, str] | None, value: str) -> Control | None:
    """`offered` are the choices that depend on the data. If there are none, there is no control."""
    control = _control(setting, offered) if setting.active and offered != {} else None
    return control and _complete(replace(control, value=value), setting)


def _control(setting: Setting, offered: Mapping[str, str] | None) -> Control | None:
    spec, owner = setting.spec, setting.owner
    whose = f"{owner.title}: " if isinstance(owner, Learner) and "." in setting.key else ""
    plain = Control(
        kind="text", key=setting.key, label=whose + spec.label, help=spec.help, column=spec.column
    )
    options = list((offered or getattr(spec, "options", {})).items())
    if isinstance(spec, File):
        return replace(plain, kind="file", help=f"{spec.help} Up to {FILE_MB.value} MB.")
    if isinstance(spec, Factors):
        return replace(plain, kind="factors", options=options) if options else None
    if isinstance(spec, Lineup):
        grouped = [(key, name, LEARNERS[key].family) for key, name in options]
        return replace(plain, kind="list" if spec.single else "many", options=grouped)
    if (offered or isinstance(spec, Choice)) and len(options) <= _LONGEST_LIST:
        short = not offered and len(options) <= 3 and sum(len(name) for _, name in options) <= 24
        return replace(plain, kind="radio" if short else "list", options=options)
    if isinstance(spec, Flag):
        return replace(plain, kind="flag")
    if isinstance(spec, Integer):
        return replace(
            plain, kind="whole", options=[(str(end), "") for end in (spec.low, spec.high)]
        )
    if isinstance(spec, Number):
        return replace(plain, kind="slider", options=[(s, "") for s in slider_stops(spec)])
    return replace(plain, kind="textarea") if isinstance(spec, Lines) else plain


def _complete(control: Control, setting: Setting) -> Control:
    """A list shows what the link says, even where that is not among its options."""
    if control.kind not in ("list", "many"):
        return control
    values = control.value.split(",") if control.kind == "many" else [control.value]
    names = getattr(setting.spec, "options", {})
    absent = [
        (value, f"{names.get(value, value)} (not available here)" if value else "Work it out")
        for value in values
        if value not in (option[0] for option in control.options)
    ]
    return replace(control, options=[*control.options, *absent])


def slider_stops(spec: Number) -> list[str]:
    """Round numbers across the usual range, close enough for a drag to look smooth.

    >>> slider_stops(Number(label="", low=1, high=10, log=True))
    ['1', '1.2', '1.5', '2', '2.5', '3', '4', '5', '6', '7', '8', '10']
    >>> slider_stops(Number(label="", low=0, high=2))[:3]
    ['0', '0.02', '0.04']
    """
    low, high = spec.usual or (spec.low, spec.high)
    if spec.log:
        decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        digits = (1, 2, 5) if len(decades) > 10 else (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8)
        stops = [float(f"{digit}e{decade}") for decade in decades for digit in digits]
    else:
        power = 10 ** math.floor(math.log10((high - low) / 100))
        gap = next(n * power for n in (1, 2, 5, 10) if n * power * 100.001 >= high - low)
        first = math.floor(low / gap)
        stops = [float(f"{n * gap:.6g}") for n in range(first, first + 102)]
    return [spell_number(stop) for stop in stops if low <= stop <= high]
