"""`python -m benchmarks [PART …]`, from the root of a checkout. It prints Markdown tables."""

import argparse
import importlib
import os
import platform
from importlib.metadata import version

PARTS = (
    "learners",
    "steps",
    "redraws",
    "site",
    "launch",
    "long",
    "memory",
    "reading",
    "completion",
    "compare",
    "crowd",
)

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=f"default: {' '.join(PARTS)}")
parts = parser.parse_args().parts or PARTS
if unknown := set(parts) - set(PARTS):
    parser.error(f"there is no part {min(unknown)!r}; choose from {', '.join(PARTS)}")

libraries = ", ".join(f"{name} {version(name)}" for name in ("numba", "scikit-learn", "streamlit"))
print(
    f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, {libraries}"
)
for part in parts:
    module = importlib.import_module(f"benchmarks.{part}")
    print(f"\n## {module.__doc__.splitlines()[0].rstrip('.')}\n", flush=True)
    module.main()
