"""fewest list"""

from __future__ import annotations

import click

from .._frontends.catalogue.entries import CATALOGUE
from . import shared
from .output import say, say_json


@click.command("list")
@shared.json_option
def command(as_json: bool) -> None:
    """List the catalogue."""
    width = max(len(entry.usage) for entry in CATALOGUE.values())
    for name, entry in CATALOGUE.items():
        if as_json:
            say_json({"name": name, "usage": entry.usage, "summary": entry.summary})
        else:
            say(f"{entry.usage:{width}}  {entry.summary}")
