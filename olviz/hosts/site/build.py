"""`olviz site`: making the files, and putting them in place only once all are made."""

import hashlib
import html
import json
import pickle
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from olviz.course.text_file import errors_at
from olviz.errors import InputError
from olviz.hosts.shell import menu
from olviz.hosts.site import bundle
from olviz.hosts.site.records import recorded
from olviz.kit.context import Context, Prepared, Upload
from olviz.kit.page import all_pages
from olviz.kit.source import StreamSettings
from olviz.player.assets import WEB, plotly_copy, plotly_js
from olviz.registry import learner_files
from olviz.streams.datasets import data_files

_LIST = ".olviz-site"
"""It lists the files that olviz wrote. No other file is ever removed or written over."""
_PAGE = """<!doctype html>
<html lang="en" data-assets="{assets}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<title>{title} · olviz</title>
<link rel="stylesheet" href="{assets}/player.css">
<link rel="stylesheet" href="{assets}/editor.css">
<style>body {{ margin: 0; }} body > .ol-shell {{ min-height: 100vh; }}</style>
<link rel="modulepreload" href="{assets}/in-site.js">
<script type="module">{loader}</script>
</head>
<body><noscript>olviz needs JavaScript.</noscript></body>
</html>
"""


def build_site(folder: Path, uploads: Sequence[Upload]) -> None:
    written = _written_before(folder)
    files = site_files(uploads)
    if taken := [name for name in files if name not in written and (folder / name).exists()]:
        raise InputError(f"{folder / taken[0]} is not olviz's, and is in the way. Move it.")
    folder.mkdir(parents=True, exist_ok=True)
    files[_LIST] = "\n".join([_LIST, *files]).encode()
    with tempfile.TemporaryDirectory(dir=folder, prefix=".olviz-") as staged:
        for n, content in enumerate(files.values()):
            Path(staged, str(n)).write_bytes(content)
        for n, name in enumerate(files):  # the pages come last, when all that they need is there
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            Path(staged, str(n)).replace(folder / name)
    for name in written - set(files):
        (folder / name).unlink(missing_ok=True)
        for parent in (folder / name).parents:
            if parent == folder or not parent.is_dir() or any(parent.iterdir()):
                break
            parent.rmdir()


def _written_before(folder: Path) -> set[str]:
    if (folder / _LIST).is_file():
        names = (folder / _LIST).read_text(encoding="utf-8").splitlines()
        return {
            name
            for name in names
            if name and (folder / name).resolve().is_relative_to(folder.resolve())
        }
    if folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise InputError(
            f"{folder} holds files that olviz did not write. Give a new or empty folder."
        )
    return set()


def site_files(uploads: Sequence[Upload]) -> dict[str, bytes]:
    runtime = {**dict(bundle.interpreter()), "numpy.zip": bundle.zipped(dict(bundle.numpy()))}
    lent = [Prepared(one.name, one.data, one.fingerprint, {}) for one in uploads]
    index, assets = recorded(*lent)
    for file in lent:
        if not file.readings:  # no lesson says how to read it
            with errors_at(file.name):
                StreamSettings(stream="upload", file=file.reference).load(Context((file,)))
    python = dict(bundle.olviz_and_libraries()) | dict(bundle.own_learners())
    python["own/files.pickle"] = pickle.dumps(
        [replace(file, data=b"") for file in lent], protocol=4
    )
    lazy = {f"sklearn/datasets/data/{path.name}": path.read_bytes() for path in data_files()}
    lazy["plotly/package_data/plotly.min.js"] = plotly_js().read_bytes()
    # A server would unpack a file whose name ends in .gz.
    assets |= {f"data/{Path(name).name}.bin": content for name, content in lazy.items()}
    assets |= {path.name: path.read_bytes() for path in WEB.iterdir() if path.suffix != ".ts"}
    assets |= {"python.zip": bundle.zipped(python), "plotly.min.js": plotly_copy().encode()}
    runtime_folder = f"python-{_digest(runtime)}"
    contents = {
        "menu": menu(),
        "records": index,
        "runtime": f"../{runtime_folder}/",
        "files": [
            *(name for name in assets if not name.startswith("records/")),
            *(f"../{runtime_folder}/{name}" for name in runtime),
        ],
        "lazy": list(lazy),
        "computed": [name for name in assets if name.endswith(".pickle")],
        "learners": [f"own/{n}/{file.name}" for n, file in enumerate(learner_files())],
    }
    assets["site.json"] = json.dumps(contents).encode()

    # Browsers keep files, so each folder is named after what it holds.
    own = f"olviz-{_digest(assets)}"
    files = {f"{runtime_folder}/{name}": content for name, content in runtime.items()}
    files |= {f"{own}/{name}": content for name, content in assets.items()}
    files |= {"NOTICES.txt": bundle.notices().encode(), ".nojekyll": b""}
    loader = (WEB / "site-loader.js").read_text(encoding="utf-8")
    for address, name in ((page.address, page.menu) for page in all_pages()):
        folder = f"../{own}" if address else own
        page = _PAGE.format(title=html.escape(name), assets=folder, loader=loader)
        files[f"{address}/index.html".lstrip("/")] = page.encode()
    return files


def _digest(files: Mapping[str, bytes]) -> str:
    return hashlib.sha256(b"".join(files[name] for name in sorted(files))).hexdigest()[:10]
