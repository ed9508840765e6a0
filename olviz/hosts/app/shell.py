"""The Streamlit script. It is the same on every page, and holds nothing of the view."""

from typing import Any

import streamlit as st

from olviz.hosts.app.editor import edit_values
from olviz.hosts.app.server import player_folder
from olviz.hosts.shell import menu
from olviz.limits import FILE_MB


def shell() -> None:
    """Route the address, start the player, and open the table editor if the player asks for it."""
    st.set_page_config(page_title="olviz", page_icon="📈")
    pages = [
        st.Page(_nothing, title=name, url_path=address or None, default=not address)
        for address, name, _ in menu()
    ]
    st.navigation(pages, position="hidden").run()
    data = {"menu": menu(), "mostMB": FILE_MB.value, "edited": st.session_state.get("edited")}
    if asked := _player()(key="olviz", data=data, on_edit_change=_nothing).edit:
        edit_values(asked)


@st.cache_resource(show_spinner=False)
def _player() -> Any:
    """The component that hands over to `player/web/in-app.js`."""
    # A page's address ends in its name, so a relative URL also works under a sub-path.
    module = f"import(new URL('{player_folder()}/in-app.js', document.baseURI).href)"
    # On one line, Streamlit would take this for the name of a file.
    loader = f"export default async (component) =>\n(await {module}).render(component);"
    return st.components.v2.component("olviz", js=loader)


def _nothing() -> None:
    """A page needs a function, and Streamlit passes on only the events that have a callback."""
