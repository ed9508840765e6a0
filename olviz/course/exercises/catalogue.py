"""Every exercise, in the order of the course.

>>> problem = EXERCISES["lemma1"].from_seed(1)
>>> [step.name for step in problem.steps]
['prediction', 'loss', 'case', 'step', 'w']
>>> answer = problem.step("w").answer
>>> answer.form, answer.mark(answer.text).verdict
('2 numbers, to 3 significant digits', 'right')
"""

from olviz.course.exercises.betting import KTBet
from olviz.course.exercises.bounds import NNPABound, OGDBound, ScInOLBound
from olviz.course.exercises.descent import OGDStep
from olviz.course.exercises.lemma1 import NNPAUpdate
from olviz.course.exercises.pivots import PivotSearch
from olviz.course.exercises.problem import Problem
from olviz.course.exercises.regret import ShortGame
from olviz.course.exercises.scinol import ScInOL1Round, ScInOL2Round
from olviz.course.exercises.units import ChangeOfUnit

_IN_ORDER: tuple[type[Problem], ...] = (
    OGDStep,
    ShortGame,
    KTBet,
    NNPAUpdate,
    PivotSearch,
    ScInOL1Round,
    ScInOL2Round,
    ChangeOfUnit,
    OGDBound,
    NNPABound,
    ScInOLBound,
)
EXERCISES = {exercise.key: exercise for exercise in _IN_ORDER}
