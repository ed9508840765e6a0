"""A student with no browser."""

from olviz.kit.view import Event
from tests.views.scenes import Frame, panels
from tests.visit.walker import Walker


class Student(Walker):
    @property
    def attempt(self):
        return self.view._attempt(self.visit.context(self.location))[0]

    @property
    def text(self):
        return Frame(self.reply.scene).text

    @property
    def figure(self):
        return next(panel for panel in panels(self.reply.scene.stage) if hasattr(panel, "marks"))

    def typing(self, text):
        return Event(name="answer", fields={f"{self.attempt.step.name}:{self.view.entry}": text})

    def type(self, text):
        return self.do(self.typing(text))

    def solve(self, until=""):
        while (step := self.attempt.step) and step.name != until:
            done = self.view.done
            assert self.type(step.answer.text).view.done == done + 1
        return self
