"""The page /projection. `update.py` has its settings."""
