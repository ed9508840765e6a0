"""The pictures of /scinol: `weights.py` and `bet.py`."""
