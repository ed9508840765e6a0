"""The pictures of /regret. `comparison.py` has the settings and the runs that they all share."""
