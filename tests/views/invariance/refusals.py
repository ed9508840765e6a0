"""The cases of test_every_view.py that /invariance rightly refuses."""

REFUSALS = [
    ("/invariance rotation", "(rounds=1,)?features=1", "A rotation mixes two features"),
    ("/invariance (shift|rotation)", "learners=nnpa", "needs data that is never negative"),
]
