"""A rule's Python source, to stand beside its pseudocode."""

import inspect
import re
import textwrap
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from olviz.player.markup import escape

_NUMBER = re.compile(r"  # (\d+)\b")


def source_code(functions: Sequence[Callable[..., Any]], lit: Sequence[str] = ()) -> str:
    """Markup. A line with the comment "# n" is the pseudocode's line n, lit under `lit[n − 1]`."""
    lines = []
    for line in "\n".join(map(_source, functions)).splitlines():
        number = _NUMBER.search(line)
        when = lit[int(number[1]) - 1] if number and lit else ""
        lines.append(f'<span data-lit="{when}">{escape(line)}\n</span>')
    return f'<pre class="ol-source-code" tabindex="0">{"".join(lines)}</pre>'


@cache
def _source(function: Callable[..., Any]) -> str:
    return textwrap.dedent(inspect.getsource(function))
