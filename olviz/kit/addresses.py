"""The pages' addresses."""

ADDRESSES = (
    "",
    "read",
    "data",
    "descent",
    "betting",
    "nnpa",
    "projection",
    "completion",
    "scinol",
    "invariance",
    "regret",
    "adversary",
    "proofs",
    "tuning",
    "experiments",
)
"""In the order of the menu. The page at an address is the view in `views/<address>/view.py`."""
