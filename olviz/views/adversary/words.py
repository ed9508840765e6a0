"""What the game says: the verdict on each round, and the rules."""

from olviz.engine.learner import Learner
from olviz.kit.drawing.names import named
from olviz.kit.drawing.regret import statement
from olviz.learners.kt import KT
from olviz.player import markup as m
from olviz.player.scene import Text
from olviz.theory.verdict import AHEAD, BROKEN, EMPTY, NO_BOUND, WITHIN
from olviz.views.adversary.score import Score

_SOLVED = m.aside(
    "The hardest u is solved for after each of the first 40 rounds, at every 15% further, and "
    "after the last. A round in between takes the hardest of those."
)
_THIS_ROUND = "Here x = «x», ŷ = «guess» and y = «y». Regret is «regret», against u = «u»."


def rules(learner: Learner) -> str:
    """Markup: how a game against this learner is scored."""
    regret = "Regret is the learner's total loss, less that of one fixed weight u. As you play, "
    if not learner.theorem:
        return m.paragraph(
            f"{regret}olviz finds the u with the largest regret. This learner has no bound. Can "
            "you keep its regret per round from going to 0?"
        )
    return m.paragraph(
        f"{regret}olviz finds the u with the largest regret minus bound. Your score is that "
        "regret as a share of that bound."
    ) + m.paragraph(
        "A theorem says that you can never pass 100% while its assumptions hold. How close can "
        "you get?"
    )


def headline(learner: Learner, score: Score | None) -> str:
    """Markup: the verdict on the round on show."""
    name = named(learner)
    if not score:
        return f"A new game. Pick x, see what {name} predicts, and pick the y that hurts it."
    challenge = m.when("latest", " Can you pass 100%?")
    verdicts = {
        WITHIN: f"the regret of {name} is <b>«share:%»</b> of its bound.{challenge}",
        AHEAD: f"{name} is winning, with regret «regret». Pick y against its prediction.",
        EMPTY: "there is no score yet. The bound is 0, or too small to tell from rounding.",
        BROKEN: f"<b>you broke the bound.</b> {name} has regret «regret», over its «bound».",
        NO_BOUND: f"{name} has no bound to break. Its regret per round is <b>«average»</b>.",
    }
    if score.failed:
        verdicts[NO_BOUND] = (
            f"<b>no bound applies</b>, since in round {score.covered + 1:,} "
            f"{score.failed.measure} was {m.number(score.failed.value)}."
        )
        if isinstance(learner, KT):
            verdicts[NO_BOUND] += m.when("bankrupt", f" {name} is <b>bankrupt</b>.")
    told = "".join(m.when(f"verdict={verdict}", words) for verdict, words in verdicts.items())
    over = "The numbers have grown past the largest float, about 1e308. Undo to play on."
    return m.when("running", f"Round «at:int»: {told}") + m.when("!running", over)


def details(learner: Learner, score: Score | None) -> Text:
    """This round's numbers, and how the score is worked out."""
    text = rules(learner)
    if score:
        text = m.paragraph(m.when("running", _THIS_ROUND)) + text
    if score and score.theorem:
        text += statement(score.theorem)
    return Text(text + _SOLVED, title="The score", name="details")
