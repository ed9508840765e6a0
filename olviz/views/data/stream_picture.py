"""What both pictures of /data have: the stream in a sentence, and the ways on to other pages."""

from dataclasses import dataclass

from olviz.kit.context import Context
from olviz.kit.drawing.names import shortened
from olviz.kit.location import link_to
from olviz.kit.view import Event, Go, StreamView
from olviz.player import markup as m
from olviz.streams.stream import Stream
from olviz.wording import counted

_NEXT_PAGES = {
    "compare": "<b>Next: which learner is best on it?</b>",
    "nnpa": "Step through NN-PA",
    "scinol": "Watch ScInOL",
}
_NEXT_BUTTONS = "".join(m.button(label, "open", address) for address, label in _NEXT_PAGES.items())
BUTTONS = m.button("Upload a file", "choose_file") + _NEXT_BUTTONS


@dataclass(frozen=True, kw_only=True)
class StreamPicture(StreamView):
    """A picture of the stream itself, before any learner meets it."""

    def headline(self, stream: Stream) -> str:
        title = shortened(self.stream.title.removesuffix(" (real data)"), 32)
        classes = len(stream.class_names)
        kind = f"has {classes:,} classes" if classes else "is a number"
        return (
            f"<b>{m.escape(title)}</b>: {counted(stream.T, 'round')} of "
            f"{counted(stream.d, 'feature')}. The target, "
            f"<b>{m.escape(shortened(stream.target_name))}</b>, {kind}."
        )

    def act(self, event: Event, context: Context) -> Go | str:
        if event.name == "open" and event.value in _NEXT_PAGES:
            return link_to(event.value, stream=self.stream)
        return super().act(event, context)
