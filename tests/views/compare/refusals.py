"""The cases of test_every_view.py that /compare treats in its own way."""

REFUSALS = [
    (".*", "passes=1000000", None),  # it uses each row once
    ("/compare (holdout|paper)", "rounds=1(,features=1)?", "at least 3 rows"),
]
