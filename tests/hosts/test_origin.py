"""Which pages may open a socket or send a file."""

import pytest
from streamlit import config

from olviz.hosts.app.origin import is_local, is_own_origin


@pytest.fixture
def named_proxy():
    config.set_option("server.corsAllowedOrigins", ["https://proxy.example/"])
    yield
    config.set_option("server.corsAllowedOrigins", [])


@pytest.mark.parametrize(
    ("origin", "host", "accepted"),
    [
        ("http://localhost:8501", "localhost:8501", True),
        ("https://school.example", "school.example", True),
        ("https://proxy.example", "127.0.0.1:8501", True),
        ("http://localhost:8502", "localhost:8501", False),
        ("http://localhost", "localhost:8501", False),
        ("https://proxy.example:8443", "127.0.0.1:8501", False),
        ("null", "localhost:8501", False),
    ],
)
def test_only_the_app_s_own_origin_and_a_named_proxy_s(named_proxy, origin, host, accepted):
    assert is_own_origin({"origin": origin, "host": host}) is accepted


@pytest.mark.parametrize(
    ("address", "headers", "local"),
    [
        ("localhost", {"origin": "http://localhost:8501"}, True),
        ("127.0.0.1", {"origin": "http://[::1]:8501"}, True),
        ("0.0.0.0", {"origin": "http://localhost:8501"}, False),
        ("localhost", {"origin": "https://school.example"}, False),
        ("localhost", {"origin": "http://localhost:8501", "x-forwarded-for": "192.0.2.1"}, False),
        ("localhost", {}, False),
    ],
)
def test_only_a_page_on_this_computer_with_no_proxy_is_local(address, headers, local):
    before = config.get_option("server.address")
    config.set_option("server.address", address)
    try:
        assert is_local(headers) is local
    finally:
        config.set_option("server.address", before)
