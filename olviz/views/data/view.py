"""/data: the stream that the other pages learn from."""

from dataclasses import dataclass

from olviz.errors import InputError
from olviz.kit.context import Context
from olviz.kit.fields import group
from olviz.kit.location import link_to
from olviz.kit.source import StreamSettings
from olviz.kit.view import Event, Go, Shown, StreamView
from olviz.streams.datasets import DATASETS
from olviz.streams.generators import GENERATORS
from olviz.views.data.scene import data_scene


@dataclass(frozen=True, kw_only=True)
class DataView(StreamView):
    stream: StreamSettings = group(StreamSettings(stream="diabetes"))

    def compute(self, context: Context) -> Shown:
        settings = self.stream
        source = GENERATORS.get(settings.stream) or DATASETS.get(settings.stream)
        columns = settings.read(context).columns if settings.stream == "upload" else ()
        original, stream = settings.in_own_units(context), settings.load(context)
        about = source.description if source else ""
        return Shown(data_scene(settings.title, about, original, stream, columns))

    def act(self, event: Event, context: Context) -> Go | str:
        if event.name == "open":
            return link_to("nnpa" if event.value == "nnpa" else "scinol", stream=self.stream)
        if event.name == "kind":
            position, _, kind = event.value.partition(":")
            if not position.isdecimal():
                raise InputError("Choose a column by its button.")
            return Go(self.changed({"kinds": self.stream.reading.kinds_with(int(position), kind)}))
        return super().act(event, context)
