"""Why does the bound hold?"""

from olviz.kit.page import Page, Tab
from olviz.views.proofs.ideas import StepIdeas
from olviz.views.proofs.step_by_step import StepByStep

page = Page(
    menu="Proofs",
    section="Regret",
    about=(
        "Each proof is a chain of small claims. Step through them: both sides of each are "
        "measured on a real run."
    ),
    same_frames=True,
    tabs=[
        Tab("Check each step", StepByStep(), name="check", knobs="learner,fault"),
        Tab("Its idea", StepIdeas(), name="idea", knobs="learner,fault"),
    ],
)
