"""The pictures of /invariance: `slider.py`, `factors.py`, `why.py`, `standardise.py`."""
