"""Exercises: one definition of each serves the screen, the homework and the marking.

`catalogue.py` lists them, `problem.py` says what they are made of, and `answers.py` marks.
`from_run.py` makes one from a round of a run.
"""
