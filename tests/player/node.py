"""The player's own JavaScript, in one Node process that lasts as long as the tests do."""

import atexit
import json
import shutil
import subprocess
from functools import cache
from importlib.resources import files
from pathlib import Path

from olviz.player.encoding import encode

NODE = shutil.which("node", path=str(files("playwright") / "driver")) or "node"
"""Playwright brings one, so the tests need no other."""


class PlayerError(Exception):
    """What the player would throw in a browser."""


class _Node:
    def __init__(self):
        command, pipe = [NODE, Path(__file__).with_name("reader.js")], subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8")
        self.scene = None
        atexit.register(self.process.communicate)

    def ask(self, *question):
        print(encode(question), file=self.process.stdin, flush=True)
        reply = json.loads(self.process.stdout.readline())
        if "error" in reply:
            raise PlayerError(reply["error"])
        return reply["answer"]


_node = cache(_Node)


def read(scene, row, step, slots=(), conditions=()):
    """The `texts` of slots, those `undefined`, the `entries` of conditions, those `holding`."""
    node = _node()
    if node.scene is not scene:
        node.ask("load", {key: getattr(scene, key) for key in ("frames", "data", "steps", "words")})
        node.scene = scene
    return node.ask("read", row, step, slots, conditions)


def numbers(values, digits):
    """The numbers as the player writes them."""
    return _node().ask("numbers", values, digits)
