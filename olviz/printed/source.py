"""Source text: a solution as a student would type it, its starter, and running such text."""

import ast
import inspect
import linecache
import re
import sys
from types import ModuleType
from typing import Any


def solution_of(*parts: Any) -> str:
    """One file with these classes and functions, which imports only public names.

    Signatures lose their type annotations, which would need private imports.
    """
    code = "\n\n".join(inspect.getsource(part) for part in parts)
    code = re.sub(r"(?m)def .*:$", _without_annotations, code)
    code = re.sub(r"\b(CustomLearner|Ball|NonNegative)\b", r"olviz.\1", code)
    return _with_imports(code)


def starter_of(solution: Any) -> str:
    """The solution's file, with the body of each documented function left to write."""
    text = solution_of(solution)
    lines = text.splitlines()
    functions = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.FunctionDef)]
    for function in reversed(functions):
        if ast.get_docstring(function):
            docstring = function.body[0]
            to_write = f'raise NotImplementedError("{function.name} is not written yet")'
            indent = " " * docstring.col_offset
            lines[docstring.end_lineno : function.end_lineno] = [indent + to_write]
    code = "\n".join(lines).partition("\n\n\n")[2]
    return _with_imports(code + "\n")


def run_source(text: str, file: str) -> dict[str, Any]:
    """Execute Python code as a module, and return its names. Tracebacks will quote its lines.

    Never call this in a server on what a visitor has sent.
    """
    module = ModuleType(f"olviz_source_{re.sub(r'[^A-Za-z0-9]', '_', file)}")
    module.__file__ = file
    sys.modules[module.__name__] = module  # where a dataclass looks for its annotations
    linecache.cache[file] = (len(text), None, [f"{line}\n" for line in text.split("\n")], file)
    exec(compile(text, file, "exec"), vars(module))
    return vars(module)


def _without_annotations(signature: re.Match[str]) -> str:
    (function,) = ast.parse(f"{signature[0]} pass").body
    assert isinstance(function, ast.FunctionDef)
    for argument in function.args.args:
        argument.annotation = None
    return f"def {function.name}({ast.unparse(function.args)}):"


def _with_imports(code: str) -> str:
    imports = ["import random"] if "random." in code else []
    imports.append("import numpy as np")
    if "olviz." in code:
        imports.append("import olviz")
    return "\n\n".join(imports) + "\n\n\n" + code
