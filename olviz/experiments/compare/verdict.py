"""The answer of a comparison in one sentence, and the test of whether a lead is only noise."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from olviz.experiments.compare.table import Comparison, Entry


def student_t(freedom: int) -> float:
    """The 97.5% point of Student's t, by its series in 1/freedom. It is within 1% from 2 on.

    >>> round(student_t(19), 3)
    2.093
    """
    return float(np.polyval([1.59, 2.5558, 2.8225, 2.37227, 1.95996], 1 / freedom))


def is_clear_lead(leader: "Entry", rival: "Entry", *, late: bool = False) -> bool:
    """A paired t-test at 5%, on the errors in consecutive batches of rows: all, or the later half.

    Neighbouring rows have similar errors, so a test on single rows would take noise for a lead.
    """
    if np.isinf(rival.error):
        return True
    assert leader.batches is not None
    assert rival.batches is not None
    leads = rival.batches - leader.batches
    if late:
        leads = leads[len(leads) // 2 :]
    if len(leads) < 3 or not leads.any():
        return False
    leads = leads / np.abs(leads).max()  # so that their squares cannot overflow
    standard_error = leads.std(ddof=1) / np.sqrt(len(leads))
    return bool(leads.mean() > student_t(len(leads) - 1) * standard_error)


def _plain_name(entry: "Entry") -> str:
    return entry.name if entry.learner else f"“{entry.name}”"


def verdict(comparison: "Comparison", named: Callable[["Entry"], str] = _plain_name) -> str:
    """The sentence. `named` writes the name of a learner or a baseline."""
    ranking, errors = comparison.ranking, spelled_errors(comparison)
    learners = [entry for entry in ranking if entry.learner]
    baselines = [entry for entry in ranking if not entry.learner]
    if not learners:
        return "No learner here can run on this stream."
    best, baseline = learners[0], baselines[0]
    if np.isinf(best.error):
        return "Every learner that ran has diverged."

    def against(rival: "Entry") -> str:
        return f"{errors[best.name]} against {errors[rival.name]}"

    if best.error >= baseline.error:
        in_order = len(comparison.scoring.rows) == comparison.scoring.stream.T
        for late in (entry for entry in learners if in_order and np.isfinite(entry.error)):
            if all(is_clear_lead(late, rival, late=True) for rival in baselines):
                overall = f"No learner beats {named(baseline)} overall"
                return f"{overall}, but {named(late)} does on the later half of the rows."
        closest = f"the best, {named(best)}, has an error of {against(baseline)}"
        return f"No learner beats {named(baseline)}: {closest}."
    for rival in baselines:
        if not is_clear_lead(best, rival):
            lead = f"{named(best)} leads {named(rival)}, {against(rival)}"
            return f"{lead}, but that is within the noise."
    for rival in learners[1:]:
        if not is_clear_lead(best, rival):
            return (
                f"{named(best)} beats the baselines, but its lead over {named(rival)} is within "
                "the noise."
            )
    second, rank = ranking[1], "is best" if len(learners) > 1 else "beats the baselines"
    return f"{named(best)} {rank}: its error is {against(second)} for {named(second)}."


def spelled_errors(comparison: "Comparison") -> dict[str, str]:
    """Each error by name, to three digits, or to as many more as tell it from the others."""
    percent, texts = comparison.scoring.stream.task != "regression", {}
    for entry in comparison.ranking:
        others = {other.error for other in comparison.ranking} - {entry.error}
        for digits in range(3, 7):
            texts[entry.name] = _spelled(entry.error, digits, percent)
            if texts[entry.name] not in (_spelled(other, digits, percent) for other in others):
                break
    return texts


def _spelled(error: float, digits: int, percent: bool) -> str:
    """
    >>> [_spelled(error, 3, False) for error in (1410.2, 0.12345, 2.5e-7)], _spelled(0.25, 3, True)
    (['1,410', '0.123', '2.5e−7'], '25%')
    """
    if np.isinf(error):
        return "diverged"
    if percent:
        return f"{100 * error:.{digits}g}%"
    if 10 ** (digits - 1) <= error < 1e7:
        return f"{error:,.0f}"
    mantissa, _, exponent = f"{error:,.{digits}g}".partition("e")
    return f"{mantissa}e{int(exponent)}".replace("-", "−") if exponent else mantissa
