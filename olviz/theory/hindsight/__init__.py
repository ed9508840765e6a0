"""The solver behind `olviz.theory.comparators.best_comparator`.

`problem` changes the units, `newton` minimises the loss for one smoothing μ, and `search` lowers
μ to 0. `barriers` keeps the weights in their domain, and `precision` knows when floats fail.
"""
