"""The page /nnpa. `rounds.py` has its settings and its stage."""
