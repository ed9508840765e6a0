"""The Python that a site ships: the interpreter, olviz, its libraries, and their notices."""

import io
import sys
import tarfile
import zipfile
from collections.abc import Iterator, Mapping
from importlib.metadata import distribution
from pathlib import Path

from olviz.course.folders import PREPARED, prepared
from olviz.hosts.site.runtime import NUMPY, PYODIDE
from olviz.kit.page_files import page_files
from olviz.registry import learner_files

Files = Iterator[tuple[str, bytes]]
_INTERPRETER = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "python_stdlib.zip",
    "pyodide-lock.json",
)
_LIBRARIES = ("latex2mathml", "segno", "beautifulsoup4", "soupsieve", "typing_extensions")
_PACKAGE = Path(__file__).parents[2]
_PYODIDE_NOTICE = """Pyodide is subject to the terms of the Mozilla Public License, v. 2.0
(https://mozilla.org/MPL/2.0/). It is shipped unchanged, and its source is at
https://github.com/pyodide/pyodide. It holds CPython, under the Python Software Foundation License
(https://docs.python.org/3/license.html), and Emscripten's runtime, under the MIT licence
(https://github.com/emscripten-core/emscripten/blob/main/LICENSE)."""
_DATA_NOTICE = "The data sets are scikit-learn's copies. The Data page credits each to its authors."


def interpreter() -> Files:
    with tarfile.open(PYODIDE.path()) as archive:
        for name in _INTERPRETER:
            member = archive.extractfile(f"package/{name}")
            assert member is not None
            # Not every file server knows that .mjs is JavaScript.
            yield (
                name.replace(".mjs", ".js"),
                member.read().replace(b".asm.mjs", b".asm.js")
                if name == "pyodide.mjs"
                else member.read(),
            )


def numpy() -> Files:
    """The wheel, less what only NumPy's own developers use."""
    with zipfile.ZipFile(NUMPY.path()) as wheel:
        for name in wheel.namelist():
            unused = {"tests", "f2py", "include", "_examples"} & set(name.split("/"))
            if (
                not unused
                and not name.endswith(("/", ".pyi", ".a", ".pxd"))
                and "_tests." not in name
            ):
                yield name, wheel.read(name)


def olviz_and_libraries() -> Files:
    for path in sorted(_PACKAGE.rglob("*")):
        if path.is_file() and not {"__pycache__", "_app"} & set(path.relative_to(_PACKAGE).parts):
            yield path.relative_to(_PACKAGE.parent).as_posix(), path.read_bytes()
    yield from ((f"pages/{path.name}", path.read_bytes()) for path in page_files().values())
    yield PREPARED.relative_to(_PACKAGE.parent).as_posix(), prepared()
    for library in _LIBRARIES:
        for file in distribution(library).files or ():
            if (
                file.parts[0] != ".."
                and file.suffix != ".pyc"
                and file.name not in ("RECORD", "direct_url.json")
            ):
                yield file.as_posix(), file.read_binary()
    # An exported scene carries Plotly's licence, which it reads from here.
    for file in distribution("plotly").files or ():
        if file.parts[0].endswith(".dist-info") and file.name in ("METADATA", "LICENSE.txt"):
            yield file.as_posix(), file.read_binary()


def own_learners() -> Files:
    """The files that `--learner` names, and those beside them that they import."""
    for n, file in enumerate(learner_files()):
        loaded = (Path(getattr(m, "__file__", None) or "/") for m in list(sys.modules.values()))
        helpers = {path for path in loaded if path.parent == file.parent and path.suffix == ".py"}
        for path in sorted({file, *helpers}):
            yield f"own/{n}/{path.name}", path.read_bytes()


def zipped(files: Mapping[str, bytes]) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        for name, content in files.items():
            writer.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return archive.getvalue()


def notices() -> str:
    parts = {"Pyodide": _PYODIDE_NOTICE, "Data": _DATA_NOTICE}
    parts |= {name: text.decode() for name, text in numpy() if "/licenses/" in name}
    for library in (*_LIBRARIES, "plotly", "scikit-learn"):
        for file in distribution(library).files or ():
            if file.parts[0].endswith(".dist-info") and file.name.startswith(("LICEN", "COPYING")):
                parts[file.as_posix()] = file.read_text(encoding="utf-8")
    for font in ("sans", "sans-italic", "signs", "maths"):
        parts[f"{font}.woff2"] = (_PACKAGE / f"player/web/{font}.txt").read_text(encoding="utf-8")
    return "\n\n".join(f"==== {name} ====\n\n{text.strip()}" for name, text in parts.items())
