"""Every learner by its name in links. The order is fixed, since colours follow from it."""

import hashlib
import importlib
import inspect
import linecache
import re
import sys
from collections.abc import Collection, Iterable
from contextlib import suppress
from os import PathLike
from pathlib import Path
from types import ModuleType

from olviz.engine.custom import CustomLearner, locate
from olviz.engine.learner import Learner
from olviz.errors import InputError
from olviz.learners.adagrad import AdaGrad
from olviz.learners.adam import Adam
from olviz.learners.ftl import FTL
from olviz.learners.kt import KT
from olviz.learners.nag import NAG
from olviz.learners.nnpa import NNPA
from olviz.learners.ogd import OGD
from olviz.learners.pa import PA
from olviz.learners.perceptron import Perceptron
from olviz.learners.scinol1 import ScInOL1
from olviz.learners.scinol2 import ScInOL2

BUILT_IN: tuple[type[Learner], ...] = (
    NNPA,
    ScInOL1,
    ScInOL2,
    OGD,
    AdaGrad,
    Adam,
    NAG,
    KT,
    PA,
    FTL,
    Perceptron,
)
LEARNERS: dict[str, type[Learner]] = {learner.key: learner for learner in BUILT_IN}
STAMPS: dict[Path, str] = {}
"""Each file that `load_learners` has run, with its `stamp` at the time."""
_FOLDERS: list[str] = []
"""The folders of learners' files that were added to the import path, the latest first."""


def load_learners(path: str | PathLike[str]) -> list[type[Learner]]:
    """Run a Python file, and add the `CustomLearner`s that it defines to LEARNERS.

    This executes the file. Call it only on a path from whoever runs olviz, never from a visitor.
    The file can import those beside it. Loading it again replaces its learners.
    """
    file = Path(path).expanduser().resolve()
    if not file.is_file():
        raise InputError(f"There is no file {str(path)!r}. Give the path of a Python file.")
    _open_to_imports(file.parent)
    STAMPS[file], module = stamp(file), module_of(file)
    linecache.checkcache()  # reports quote the file's lines
    sys.modules[module] = ModuleType(module)  # where pickle will look for its classes
    names = vars(sys.modules[module])
    names["__file__"] = str(file)
    try:
        exec(compile(file.read_bytes(), file, "exec"), names)
        found = {
            value: value()  # its defaults must work
            for value in list(names.values())
            if inspect.isclass(value)
            and issubclass(value, CustomLearner)
            and value.__module__ == module
            and not inspect.isabstract(value)
        }
    except Exception as error:
        line = error.lineno if isinstance(error, SyntaxError) else None
        raise InputError(f"Could not load {locate(error, str(file), line or 1)}") from error
    except SystemExit as error:
        raise InputError(f"Could not load {file.name}, which calls exit.") from error
    if not found:
        raise InputError(
            f"{file.name} defines no learner. Write a subclass of olviz.CustomLearner with an "
            "update method."
        )
    offer(found, replacing=learners_from(file))
    return list(found)


def offer(learners: Collection[type[Learner]], replacing: Collection[type[Learner]]) -> None:
    """Put learners into LEARNERS, and take out those that they replace."""
    check_keys(learners, replacing)
    LEARNERS.update({learner.key: learner for learner in learners})
    for key in [key for key, kind in LEARNERS.items() if kind in replacing]:
        del LEARNERS[key]


def check_keys(learners: Iterable[type[Learner]], replacing: Collection[type[Learner]]) -> None:
    """Raise unless each can stand in a link, beside the learners that they are not `replacing`."""
    taken = {key for key, kind in LEARNERS.items() if kind in BUILT_IN or kind not in replacing}
    for learner in learners:
        _check(learner, taken)
        taken.add(learner.key)


def file_of(learner: type[Learner]) -> str | None:
    """The path that `load_learners` took this learner from, if it did."""
    module = learner.__module__
    return sys.modules[module].__file__ if module.startswith("olviz_own_") else None


def learner_files() -> list[Path]:
    """The files that the learners in LEARNERS were loaded from."""
    return [Path(file) for file in dict.fromkeys(map(file_of, LEARNERS.values())) if file]


def learners_from(file: Path) -> list[type[Learner]]:
    """Those in LEARNERS that were loaded from this file."""
    return [kind for kind in LEARNERS.values() if kind.__module__ == module_of(file)]


def module_of(file: Path) -> str:
    """The name of the module that `load_learners` runs this file as."""
    return f"olviz_own_{hashlib.sha256(bytes(file)).hexdigest()[:12]}"


def stamp(file: Path) -> str:
    """A digest that changes when the file is saved, or one beside it that it could import."""
    digest = hashlib.sha256(bytes(file))
    with suppress(OSError):  # an editor may take the file away for a moment
        digest.update(file.read_bytes())
    for path in sorted(file.parent.glob("*.py")):
        with suppress(OSError):
            digest.update(f"{path.name} {path.stat().st_mtime_ns}".encode())
    return digest.hexdigest()


def _open_to_imports(folder: Path) -> None:
    """The folder goes after the installed packages, so that a random.py in it hides nothing.

    Two students may each have a helpers.py, so one that an earlier file imported is forgotten.
    """
    neighbours = {path.stem for path in folder.iterdir()}
    for name, module in list(sys.modules.items()):
        if (top := name.partition(".")[0]) in neighbours:
            origin = Path(str(getattr(module, "__file__", "")).removesuffix(".py"))
            if any(origin.is_relative_to(Path(earlier, top)) for earlier in _FOLDERS):
                del sys.modules[name]
    others = [entry for entry in sys.path if entry not in _FOLDERS]
    if str(folder) not in others:
        _FOLDERS[:] = dict.fromkeys([str(folder), *_FOLDERS])
        sys.path[:] = [*others, *_FOLDERS]
    importlib.invalidate_caches()


def _check(learner: type[Learner], taken: set[str]) -> None:
    if learner.key in taken or not re.fullmatch(r"[a-z][a-z0-9_]*", str(learner.key)):
        raise InputError(
            f"{learner.__name__} cannot be called {learner.key!r} in links. Give it a key that no "
            'other learner has, in small letters and digits, such as key = "mine".'
        )
    if learner.tuned is not None and learner.tuned not in learner.specs():
        raise InputError(
            f"{learner.__name__} has tuned = {learner.tuned!r}, but no such parameter. "
            "Declare it with a type and olviz.parameter(…)."
        )
