"""Every use of Streamlit's private parts. `tests/hosts/test_internals.py` fails if one moves."""

from streamlit import net_util


def never_ask_for_the_public_address() -> None:
    """Streamlit asks an outside host for it: to print it, and when a foreign page connects.

    No setting turns off the second.
    """
    vars(net_util)["get_external_ip"] = lambda: None
