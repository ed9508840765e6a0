"""Streamlit's private parts that `hosts/app/internals.py` uses. Mend it if one of these fails."""

import inspect

from streamlit import net_util
from streamlit.web import bootstrap
from streamlit.web.server import server_util


def test_the_public_address_is_still_looked_up_through_one_function():
    assert callable(net_util.get_external_ip)
    for module in (bootstrap, server_util):
        assert "net_util.get_external_ip" in inspect.getsource(module)
