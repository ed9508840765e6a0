"""The table editor: the stream on show, edited by hand, becomes a file of the visitor's."""

import secrets
from typing import Any

import streamlit as st

from olviz import memory
from olviz.errors import InputError
from olviz.hosts.app import visits
from olviz.kit.context import Upload
from olviz.kit.link import texts
from olviz.kit.view import StreamView
from olviz.streams.stream import Stream
from olviz.streams.writing import stream_csv
from olviz.visit.lessons import locate
from olviz.visit.visit import Visit

_EDITABLE_CELLS = 50_000


@st.dialog("Edit the values", width="large")
def edit_values(asked: Any) -> None:
    """`asked` comes from the browser, and holds its tab's secret and the link on show."""
    try:
        visit, location = visits.find(str(asked["token"])), locate(str(asked["link"]))[0]
        if not (visit and isinstance(location.view, StreamView)):
            raise InputError("There is no stream to edit here.")
        with memory.work():
            stream = location.view.stream.in_own_units(visit.context(location))
        if stream.X.size > _EDITABLE_CELLS:
            raise InputError(
                f"Only a stream of up to {_EDITABLE_CELLS:,} values can be edited here."
            )
        _edit(visit, stream, texts(location.view)["rescale"])
    except InputError as error:
        st.text(str(error))


def _edit(visit: Visit, stream: Stream, rescale: str) -> None:
    """The table shows the values before any rescaling, so the new file gets `rescale` back."""
    import pandas as pd  # here, since it would slow every start

    table = pd.DataFrame(stream.X).assign(y=stream.y).rename(columns=str)
    names = zip(table.columns, (*stream.feature_names, stream.target_name), strict=True)
    columns = {key: st.column_config.NumberColumn(name, format="%g") for key, name in names}
    edited = st.data_editor(table, column_config=columns, num_rows="dynamic", hide_index=True)
    if st.button("Use this table", type="primary"):
        values = edited.to_numpy(dtype=float)
        changed = stream.replace(X=values[:, :-1], y=values[:, -1], true_weights=None)
        file = Upload("edited table.csv", stream_csv(changed))
        visit.files.add(file)
        done = {"recast": "", "intercept": "0", "shuffle": "0", "passes": "1"}
        event = {"name": "upload", "value": file.reference, "fields": done | {"rescale": rescale}}
        st.session_state["edited"] = {"id": secrets.token_hex(8), "event": event}
        st.rerun()
