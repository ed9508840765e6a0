"""Every variable of a round, yours beside the reference's."""

import numpy as np

from olviz.arrays import Floats
from olviz.checking import text
from olviz.checking.result import Round, Variable
from olviz.kit.drawing.style import Style
from olviz.player import markup as m
from olviz.views.write.words import with_minus_signs


def round_table(one: Round, sides: dict[str, Style]) -> str:
    """The variables as the prediction is made, and after the update. `sides` head the columns."""
    during, after = ({v.name: v for v in moment} for moment in (one.during, one.after))
    heads = "".join(f'<th scope="col">{m.tint(n, style.color)}</th>' for n, style in sides.items())
    rows = "".join(
        f'<tr><th scope="row">{on_screen(name)}</th>'
        + "".join(cell for v in (during, after) for cell in _cells(v.get(name))[: len(sides)])
        + "</tr>"
        for name in during | after
    )
    x = text.number(one.x if len(one.x) > 1 else one.x[0])
    return with_minus_signs(
        f'<div class="ol-title">Round {one.t}: x = {x} and y = {text.number(one.y)}</div>'
        '<table style="width:100%;font-size:0.9em;line-height:1.1;white-space:nowrap"><thead>'
        f'<tr><td></td><th colspan="{len(sides)}">as it predicts</th>'
        f'<th colspan="{len(sides)}">after the update</th></tr>'
        f"<tr><td></td>{heads}{heads}</tr></thead><tbody>{rows}</tbody></table>"
    )


def on_screen(name: str) -> str:
    """A variable's name as markup."""
    return "ŷ" if name == "prediction" else m.escape(name)


def _cells(variable: Variable | None) -> list[str]:
    """Yours and the reference's, with a line for each feature."""
    if variable is None:
        return ["<td></td>"] * 2
    _, got, expected, differs = variable
    if not differs or got is None or expected is None:
        return [f"<td>{_entries(values)}</td>" for values in (got, expected)]
    pairs = [text.told_apart(*pair) for pair in np.broadcast(got, expected)]
    yours = (wrong if wrong == right else f"{wrong} ✗" for wrong, right in pairs)
    return [
        f'<td style="background:var(--ol-lit)"><b>{"<br>".join(entries)}</b></td>'
        for entries in (yours, (right for _, right in pairs))
    ]


def _entries(values: Floats | None) -> str:
    """A dash stands for a variable that this side lacks."""
    return "–" if values is None else "<br>".join(map(text.number, np.ravel(values)))
