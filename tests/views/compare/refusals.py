"""The cases of test_every_view.py that /compare treats in its own way."""

REFUSALS = [
    (".*", "passes=1000000", None),  # it uses each row once
    ("/compare holdout", "rounds=1(,features=1)?", "at least 3 rows"),
    ("/compare paper", "(rounds|features)=10+", None),  # its real data has no such dials
]
