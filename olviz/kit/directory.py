"""Every page by its address. A page is imported when it is first asked for."""

from importlib import import_module
from typing import Any

from olviz.errors import InputError
from olviz.kit.addresses import ADDRESSES as ADDRESSES
from olviz.kit.view import View


def view_type(address: str) -> type[View]:
    if address not in ADDRESSES:
        known = ", ".join(f"/{known}" for known in ADDRESSES)
        raise InputError(f"There is no page /{address[:40]}. The pages are {known}.")
    names = vars(import_module(f"olviz.views.{address or 'home'}.view")).values()
    return next(
        kind for kind in names if isinstance(kind, type) and vars(kind).get("address") == address
    )


def all_views() -> dict[str, type[View]]:
    return {address: view_type(address) for address in ADDRESSES}


def page(address: str, **settings: Any) -> View:
    """The way from one page to another."""
    return view_type(address)(**settings)
