r"""The value of a formula in the LaTeX that pseudocode uses. Vectors work entry by entry.

As on a blackboard, factors that stand side by side bind tighter than a slash: a/2r is a/(2r).

>>> float(value(r"\sqrt{a^2 + 9}/2a - |-1|", {"a": 4.0}))
-0.375
"""

import re

import numpy as np

FUNCTIONS = {
    r"\max": np.maximum,
    r"\min": np.minimum,
    r"\sqrt": np.sqrt,
    r"\abs": np.abs,
    r"\norm": np.linalg.norm,
    r"\operatorname{sgn}": np.sign,
    r"\operatorname{clip}": np.clip,
}
OPERATORS = [  # from the loosest to the tightest
    {">": np.greater, "=": np.equal, r"\le": np.less_equal, r"\ge": np.greater_equal}
    | {r"\ne": np.not_equal},
    {"+": np.add, "-": np.subtract},
    {"/": np.divide, r"\cdot": np.dot, r"\times": np.multiply},
]
ENDS = {")", "}", ",", "end"}.union(*OPERATORS)
TOKEN = r"\\hat \w|\\(?:operatorname|text)\{\w+\}|\\[a-z]+|\d+(?:\.\d+)?|\S"


def value(formula, names):
    formula = re.sub(r"\\,|_i", " ", formula)
    formula = re.sub(r"\\\|(.*?)\\\|", r"\\norm(\1)", formula)
    formula = re.sub(r"\|(.*?)\|", r"\\abs(\1)", formula)
    tokens = [*re.findall(TOKEN, formula), "end"]

    def expression(level=0):
        if level == len(OPERATORS):
            return product()
        result = expression(level + 1)
        while tokens[0] in OPERATORS[level]:
            result = OPERATORS[level][tokens.pop(0)](result, expression(level + 1))
        return result

    def product():
        result = power()
        while tokens[0] not in ENDS:
            result = result * power()
        return result

    def power():
        base = atom()
        if tokens[0] != "^":
            return base
        tokens.pop(0)
        return base ** atom()

    def arguments():
        found = [expression()]
        while tokens.pop(0) == ",":
            found.append(expression())
        return found

    def atom():
        token = tokens.pop(0)
        if token in "({":
            return arguments()[0]
        if token == "-":
            return -power()
        if token == r"\sum":
            return np.sum(expression(2))
        if token in FUNCTIONS:
            assert tokens.pop(0) in "({"
            return FUNCTIONS[token](*arguments())
        return float(token) if token[0].isdigit() else ({"e": np.e} | names)[token]

    result = expression()
    assert tokens == ["end"], formula
    return result
