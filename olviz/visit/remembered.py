"""What follows a visitor from page to page: the stream that they chose, and what they have made."""

from dataclasses import replace

from olviz.kit.fields import with_own_learners
from olviz.kit.game import Game
from olviz.kit.location import Location, opening
from olviz.kit.page import Page
from olviz.kit.source import DIALS, StreamSettings
from olviz.kit.view import StreamView, View


class Remembered:
    def __init__(self) -> None:
        self.game = ""
        """Their game against the bound, as another page's link names it."""
        self._stream: StreamSettings | None = None
        self._last: dict[str, Location] = {}
        """Where they last were on each page that has work."""
        self._work: dict[str, Location] = {}
        """The same, but only where they had changed something themselves."""

    def opening(self, page: Page) -> Location:
        """What a page shows when it is chosen from the menu."""
        location = self._last.get(page.address) or opening(page)
        stream = self._stream
        unplayed = stream and stream.stream == "game" and not stream.game
        if isinstance(location.view, StreamView) and stream and not unplayed:
            return replace(location, view=replace(location.view, stream=stream))
        return location

    def work_on(self, location: Location) -> Location | None:
        """What they have made on this page, if it shows something else."""
        work = self._work.get(location.page.address)
        return work if work and work.tab == location.tab and work.view != location.view else None

    def note(self, location: Location, *, made: bool) -> None:
        """Remember a location that they have opened, or `made` by a change of their own."""
        page, view = location.page, location.view
        example = with_own_learners(location.tab.view)
        if page.work:
            self._last[page.address] = Location(page, location.tab, view, location.other_tabs)
            if made and view != example:
                self._work[page.address] = self._last[page.address]
        if made:
            self._note_game(view)
        if isinstance(view, StreamView) and isinstance(example, StreamView):
            self._note_stream(view.stream, example.stream, page.chooses_stream)

    def _note_game(self, view: View) -> None:
        """The pages that learn from their game get each new move, and each new game."""
        if not isinstance(view, Game):
            return
        self.game = view.reference if view.moves else ""
        if self._stream and self._stream.stream == "game":
            self._stream = replace(self._stream, game=self.game)

    def _note_stream(self, stream: StreamSettings, example: StreamSettings, chosen: bool) -> None:
        """Turning a dial of a page's own example is no choice of stream: others keep theirs."""
        dials = {name: getattr(stream, name) for name in DIALS}
        if stream == example:
            self._stream = None
        elif self._stream or chosen or stream != replace(example, **dials):
            self._stream = stream
