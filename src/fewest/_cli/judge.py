"""fewest judge"""

from __future__ import annotations

import sys
from typing import Any

import click

from .._api import judge
from .._model.errors import located
from . import shared

_PROBLEMS = {"solitaire": judge.solitaire, "alices-cube": judge.alices_cube}


@click.command("judge")
@click.argument("problem", type=click.Choice(list(_PROBLEMS)))
@shared.budget_options
def command(problem: str, **given: Any) -> None:
    """Answer a contest problem in its own format, on standard input and output."""
    with shared.budgeted(given) as run:
        data = sys.stdin.buffer.read()
        with located(file="standard input"), shared.searching():
            output = _PROBLEMS[problem](data, run)
    sys.stdout.buffer.writelines(output)
