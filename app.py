"""olviz as a Streamlit app: `streamlit run app.py`, or just `olviz`."""

import streamlit as st
from starlette.middleware import Middleware

from olviz.hosts.app.origin import OwnOriginOnly
from olviz.hosts.app.server import lifespan, routes
from olviz.hosts.app.shell import shell

app = st.App(shell, routes=routes(), middleware=[Middleware(OwnOriginOnly)], lifespan=lifespan)
