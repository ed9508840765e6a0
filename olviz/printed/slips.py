"""The common slips in each rule. Exercises and `olviz.check` both name them from here.

A slip is a replacement in the text of our own solution, so that it can be run:

>>> from olviz.printed.steps import play_round
>>> slip = SLIPS["nnpa"]["no_cap"]
>>> slip.sentence
'That is the step without the cap C.'
>>> [play_round("nnpa", {}, [1, 1], y=5, slip=s, C=1, epsilon=0)["kappa"] for s in (None, slip)]
[1, 2.5]
"""

from dataclasses import dataclass
from functools import cache
from typing import Any

from olviz.printed.assignments import ASSIGNMENTS
from olviz.printed.source import run_source


@dataclass(frozen=True)
class Slip:
    """One mistake: the solution with `wrong` written in place of `right`."""

    key: str
    variable: str
    """The first of the solution's variables that it changes."""
    sentence: str
    right: str
    wrong: str


def source_with(rule: str, slip: Slip) -> str:
    """The text of the solution of the assignment `rule`, with this slip in it."""
    return ASSIGNMENTS[rule].solution.replace(slip.right, slip.wrong)


@cache
def rule_with(rule: str, slip: Slip | None) -> Any:
    """The solution's class (for "pivots", its function) with this slip, or as printed for None."""
    printed = ASSIGNMENTS[rule].printed
    if slip is None:
        return printed
    return run_source(source_with(rule, slip), f"<{rule} with {slip.key}>")[printed.__name__]


_PROJECTION = "self.radius * v / length if length > self.radius else v"
_OGD = (
    Slip("uphill", "v", "That step adds ηgx, which must be subtracted.",
         "state.w - self.eta", "state.w + self.eta"),
    Slip("no_rate", "v", "That is the step without the learning rate η.",
         "self.eta * g * x", "g * x"),
    Slip("no_x", "v", "That step uses the slope g alone, and the gradient is gx.",
         "self.eta * g * x", "self.eta * g"),
    Slip("no_g", "v", "That step uses x alone, and the gradient is gx.",
         "self.eta * g * x", "self.eta * x"),
    Slip("no_projection", "w", "That is the step without the projection onto the ball.",
         _PROJECTION, "v"),
    Slip("always_projects", "w", "That moves w to the ball's edge, though it was inside the ball.",
         "if length > self.radius", "if length > 0"),
    Slip("box", "w", "That clips each weight to ±R, and the projection shrinks the whole vector.",
         _PROJECTION, "np.clip(v, -self.radius, self.radius)"),
    Slip("no_radius", "w", "That shrinks w to length 1, and not to length R.",
         "self.radius * v / length", "v / length"),
    Slip("squared_length", "length", "That uses ‖w‖² in place of the length ‖w‖.",
         "np.linalg.norm(v)", "v @ v"),
)  # fmt: skip

_G_SIGN = Slip("G_sign", "G", "That adds gx to G, and it must be subtracted.",
               "state.G - g * x", "state.G + g * x")  # fmt: skip
_G_NO_X = Slip("G_no_x", "G", "That subtracts g from G, and not gx.",
               "state.G - g * x", "state.G - g")  # fmt: skip

_KT = (
    Slip("earlier_round", "share", "That divides G by t − 1, and not by this round's number t.",
         "state.G / t", "state.G / max(t - 1, 1)"),
    Slip("later_round", "share", "That divides G by t + 1, and not by this round's number t.",
         "state.G / t", "state.G / (t + 1)"),
    Slip("no_wealth", "w", "That is the share G/t, which must be multiplied by the wealth.",
         "share * state.wealth", "share"),
    Slip("first_wealth", "w", "That bets a share of the starting wealth ε, not of the wealth now.",
         "share * state.wealth", "share * self.epsilon"),
    Slip("wealth_sign", "wealth", "That adds gxw to the wealth, and it must be subtracted.",
         "state.wealth - g", "state.wealth + g"),
    Slip("wealth_no_bet", "wealth", "That changes the wealth by gx, without the bet w.",
         "g * x * state.w", "g * x"),
    _G_SIGN,
    _G_NO_X,
)  # fmt: skip

_NNPA = (
    Slip("no_tube", "loss", "That is the loss without the tube's half-width ε.",
         "abs(prediction - y) - epsilon", "abs(prediction - y)"),
    Slip("no_cap", "kappa", "That is the step without the cap C.",
         "min(C, loss / (x @ x))", "loss / (x @ x)"),
    Slip("always_cap", "kappa", "That is the cap C, though ℓ/‖x‖² is smaller.",
         "min(C, loss / (x @ x))", "C"),
    Slip("norm_not_squared", "kappa", "That divides the loss by ‖x‖, and not by ‖x‖².",
         "loss / (x @ x)", "loss / np.sqrt(x @ x)"),
    Slip("no_x", "w", "That adds κ to each weight, and not κx.",
         "w + kappa * x", "w + kappa"),
    Slip("z_is_y", "z", "That aims at y, and not at the tube's upper edge z = y + ε.",
         "z = y + epsilon  #", "z = y  #"),
    Slip("lower_edge", "z", "That aims at y − ε, and not at the tube's upper edge z = y + ε.",
         "z = y + epsilon  #", "z = max(y - epsilon, 0)  #"),
    Slip("no_cap_on_theta", "theta", "That is the root of f without the cap C.",
         "if f_C >= 0:", "if False:"),
    Slip("closed_form", "theta", "That is ℓ/‖x‖², which is too small once a weight reaches 0.",
         "pivot_search(w, x, z, pick)", "min(C, loss / (x @ x))"),
    Slip("closed_form_only", "theta", "That is min(C, ℓ/‖x‖²), as if no weight stopped at 0.",
         "state.w = np.maximum(w - theta * x, 0)",
         "theta = min(C, loss / (x @ x)); state.w = np.maximum(w - theta * x, 0)"),
    Slip("no_clipping", "w", "That is w − θx without setting negative weights to 0.",
         "state.w = np.maximum(w - theta * x, 0)", "state.w = w - theta * x"),
)  # fmt: skip

_PIVOTS = (
    Slip("sets_swapped", "G", "That puts the smaller ratios in G, which takes the larger ones.",
         "w[j] / x[j] >= w[k] / x[k]", "w[j] / x[j] <= w[k] / x[k]"),
    Slip("by_weight", "G", "That compares the weights, and not the ratios w/x.",
         "w[j] / x[j] >= w[k] / x[k]", "w[j] >= w[k]"),
    Slip("s_no_x", "delta_s", "That sums the weights w, and not the products wx.",
         "sum(w[j] * x[j] for", "sum(w[j] for"),
    Slip("sigma_not_squared", "delta_sigma", "That sums x, and not x².",
         "sum(x[j] ** 2 for", "sum(x[j] for"),
    Slip("no_z", "theta", "That is the trial θ without subtracting z.",
         "(s + delta_s - z)", "(s + delta_s)"),
    Slip("no_earlier_sums", "theta", "That leaves out s and σ, the sums of the accepted indices.",
         "(s + delta_s - z) / (sigma + delta_sigma)", "(delta_s - z) / delta_sigma"),
    Slip("test_reversed", "accepted", "That accepts a pivot whose weight would not stay above 0.",
         "theta * x[k] > 0", "theta * x[k] <= 0"),
    Slip("last_trial", "answer", "That is the last trial θ, but its pivot was rejected.",
         "return (s - z) / sigma", "return theta"),
    Slip("no_search", "answer", "That sums over every index, as if no weight stopped at 0.",
         "return (s - z) / sigma", "return (w @ x - z) / (x @ x)"),
)  # fmt: skip

_SCINOL = (
    Slip("M_signed", "M", "That takes the largest x, and not the largest |x|.",
         "np.maximum(state.M, abs(x))", "np.maximum(state.M, x)"),
    Slip("M_forgotten", "M", "That is this round's |x|, and not the largest so far.",
         "np.maximum(state.M, abs(x))", "abs(x)"),
    Slip("M_late", "r", "That uses the old M, which must take in this round's x first.",
         "state.M = np.maximum(state.M, abs(x))  # 1\n        r = np.sqrt(state.S2 + state.M**2)",
         "r = np.sqrt(state.S2 + state.M**2)\n        state.M = np.maximum(state.M, abs(x))"),
    Slip("r_no_M", "r", "That is √S², without M².",
         "state.S2 + state.M**2", "state.S2"),
    Slip("M_not_squared", "r", "That adds M to S², and not M².",
         "state.S2 + state.M**2", "state.S2 + state.M"),
    Slip("no_root", "r", "That is S² + M² without the square root.",
         "np.sqrt(state.S2 + state.M**2)", "state.S2 + state.M**2"),
    Slip("no_half", "w", "That divides by r, and not by 2r.",
         "/ (2 * r)", "/ r"),
    _G_SIGN,
    _G_NO_X,
    Slip("S2_no_g", "S2", "That adds x² to S², and not (gx)².",
         "(g * x) ** 2", "x**2"),
    Slip("S2_not_squared", "S2", "That adds |gx| to S², and not (gx)².",
         "(g * x) ** 2", "abs(g * x)"),
)  # fmt: skip

_SCINOL1 = (
    Slip("beta_no_t", "beta", "That is εr²/x², without the round's number t.",
         "(x**2 * t)", "x**2"),
    Slip("beta_no_min", "beta", "That lets β rise, and β keeps the smallest value so far.",
         "np.minimum(state.beta, limit)", "np.where(x != 0, limit, state.beta)"),
    Slip("beta_fixed", "beta", "That leaves β as it was, though εr²/(x²t) is smaller.",
         "np.minimum(state.beta, limit)", "state.beta"),
    Slip("no_sign", "w", "That is the weight without the sign of θ.",
         "np.sign(theta) * ", ""),
    Slip("exponent_not_halved", "w", "That has |θ| in the exponent, and not |θ|/2.",
         "abs(theta) / 2", "abs(theta)"),
    Slip("no_minus_one", "w", "That does not subtract 1 from the exponential.",
         "/ 2) - 1)", "/ 2))"),
)  # fmt: skip

_SCINOL2 = (
    Slip("no_clip", "w", "That is the weight without clipping θ to lie from −1 to 1.",
         "np.clip(theta, -1, 1)", "theta"),
    Slip("clip_above_only", "w", "That clips θ at 1, but not at −1.",
         "np.clip(theta, -1, 1)", "np.minimum(theta, 1)"),
    Slip("sign_only", "w", "That uses the sign of θ, though θ lies between −1 and 1.",
         "np.clip(theta, -1, 1)", "np.sign(theta)"),
    Slip("first_wealth", "w", "That bets a share of the starting wealth ε, and not of η.",
         "* state.eta /", "* self.epsilon /"),
    Slip("wealth_sign", "eta", "That adds gxw to the wealth η, and it must be subtracted.",
         "state.eta - g", "state.eta + g"),
    Slip("wealth_no_bet", "eta", "That changes the wealth η by gx, without the bet w.",
         "g * x * state.w", "g * x"),
    Slip("wealth_shared", "eta", "That changes each η by the whole gŷ, and not by its own gxw.",
         "g * x * state.w", "g * (x @ state.w)"),
)  # fmt: skip

SLIPS: dict[str, dict[str, Slip]] = {
    rule: {slip.key: slip for slip in slips}
    for rule, slips in {
        "ogd": _OGD,
        "kt": _KT,
        "nnpa": _NNPA,
        "pivots": _PIVOTS,
        "scinol1": _SCINOL + _SCINOL1,
        "scinol2": _SCINOL + _SCINOL2,
    }.items()
}
"""By the assignment's key, and then by the slip's."""
