"""The game's buttons: one short row under the board, and fuller panels that a link can ask for."""

from olviz.experiments.opponents import OPPONENTS
from olviz.kit.drawing.names import named
from olviz.parameters import spell_number
from olviz.player import markup as m
from olviz.player.forms import box, form, submit
from olviz.player.scene import Text
from olviz.views.adversary.board import Position
from olviz.wording import counted

_XS = {-1.0: "a", 0.5: "s", 1.0: "d", 2.0: "f"}
"""The values of x that have a key."""
_UNDO_AND_NEW = m.keyed("Undo", "undo", "", "z") + m.button("New", "new")


def next_move(position: Position) -> str:
    """Markup: pick y, undo, or start again. The board picks x, so its buttons are only keys."""
    return f"<span hidden>{_pick_x(position)}</span>{_pick_y(position, 'y = ')}{_UNDO_AND_NEW}"


def hand_over(opponent: str, *, played: bool) -> str:
    """Markup: let an opponent play on, or send the game to /regret."""
    send = m.button("To Regret page", "export") if played else ""
    return m.button("Autoplay", "opponent", opponent) + send


def turn(position: Position) -> Text:
    """A whole turn in one line, which needs no board."""
    name = named(position.rules.learner)
    told = f"{name}'s prediction is too large to play on. Undo, or pick a smaller x."
    if position.playable:
        at = "" if position.x in _XS else f"At x = {m.number(position.x)}, "
        guess = m.number(position.prediction)
        told = f"{at}{name} predicts <b>{guess}</b>&ensp;→&ensp;<b>Pick y</b>"
    line = m.toolbar(
        "<b>Your turn. Pick x</b>",
        _pick_x(position),
        f"<span>→&ensp;{told}</span>",
        _pick_y(position),
        '<span style="flex:1"></span>',
        _UNDO_AND_NEW,
    )
    return Text(line, size=0, name="turn", wide=True)


def _pick_x(position: Position) -> str:
    return "".join(
        m.keyed(m.number(x), "x", spell_number(x), key, pressed=x == position.x)
        for x, key in _XS.items()
        if x > 0 or position.rules.signed
    )


def _pick_y(position: Position, lead: str = "") -> str:
    if not position.playable:
        return ""
    above, below = (m.number(position.rules.target(sign * position.reach)) for sign in (1, -1))
    up = m.keyed(lead + above, "y", "above", "ArrowUp")
    return up + m.keyed(lead + below, "y", "below", "ArrowDown")


def other_moves(position: Position, turns: int) -> Text:
    """Boxes for any numbers, and a button for each opponent."""
    boxes = [box("x =", "x", spell_number(position.x)), box("then y =", "y")]
    typed = form("round", "<span>Play any numbers:</span>", *boxes, submit("Play it"))
    lead = f"<span>Or let an opponent play {counted(turns, 'round')} for you:</span>"
    buttons = (m.button(opponent.title, "opponent", key) for key, opponent in OPPONENTS.items())
    text = typed + m.paragraph("") + m.toolbar(lead, *buttons)
    return Text(text, size=0, name="opponents games", wide=True)
