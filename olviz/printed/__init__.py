"""Six rules as the papers print them, in plain NumPy: the solutions of the assignments.

A line that ends in "# n" is line n of the rule's pseudocode. The rules in `olviz.learners` give the
same numbers, but are written for speed and for features as large as 1e250.
"""
