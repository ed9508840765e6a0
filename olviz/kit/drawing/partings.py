"""In words: when and why two runs that were compared stopped agreeing."""

from olviz.experiments.verdicts import Cause, Comparison

CAUSES = {
    Cause.RULE: "from round {}",
    Cause.KINK: "from round {}, by a rounding error at the loss's kink",
    Cause.GROWTH: "from round {}, as rounding errors grew",
    Cause.DIVERGENCE: "from round {}, where one run diverged",
}


def parting(comparison: Comparison) -> str:
    """The words that follow "the runs differ".

    >>> from olviz.experiments.verdicts import Verdict
    >>> parting(Comparison(Verdict.DIFFERENT, 0.1, Cause.GROWTH, 1200))
    'from round 1,200, as rounding errors grew'
    """
    return CAUSES[comparison.cause].format(f"{comparison.parted:,}")
