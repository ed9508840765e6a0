"""The page /adversary. `play.py` has its settings and its scene."""
