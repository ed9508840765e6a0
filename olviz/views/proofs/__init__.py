"""The page /proofs. `step_by_step.py` has its settings and its scene."""
