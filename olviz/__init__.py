"""olviz: online learning that you can step through."""

from olviz.checking import check
from olviz.domains import Ball, NonNegative, Simplex
from olviz.engine.custom import CustomLearner
from olviz.engine.session import Session
from olviz.engine.trace import run
from olviz.errors import InputError
from olviz.experiments.compare.running import compare
from olviz.experiments.completion.fitting import complete
from olviz.experiments.search import project
from olviz.experiments.verdicts import check_invariance
from olviz.hosts.notebook import plot, show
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
from olviz.parameters import Number, parameter
from olviz.streams.datasets import load_dataset
from olviz.streams.generators import generate
from olviz.streams.reading.sources import read_stream
from olviz.streams.stream import Stream
from olviz.theory.regret import regret

__all__ = [
    "FTL",
    "KT",
    "NAG",
    "NNPA",
    "OGD",
    "PA",
    "AdaGrad",
    "Adam",
    "Ball",
    "CustomLearner",
    "InputError",
    "NonNegative",
    "Number",
    "Perceptron",
    "ScInOL1",
    "ScInOL2",
    "Session",
    "Simplex",
    "Stream",
    "check",
    "check_invariance",
    "compare",
    "complete",
    "generate",
    "load_dataset",
    "parameter",
    "plot",
    "project",
    "read_stream",
    "regret",
    "run",
    "show",
]
