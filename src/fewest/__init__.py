"""The provably fewest moves for a puzzle or any other implicit state space.

>>> import fewest
>>> fewest.solve(fewest.load("pancake:5"), "3 5 1 4 2").length
5

The names below are the public interface. Every module whose name begins with an underscore is private.
"""

import typing as _typing
from importlib import import_module as _import_module

if _typing.TYPE_CHECKING:
    from ._api.check import check
    from ._api.distance_table import Table
    from ._api.distances import distances
    from ._api.explore import explore
    from ._api.generate import generate
    from ._api.level_requests import Level
    from ._api.load import load, loads
    from ._api.pars import PackCheck
    from ._api.play import play
    from ._api.results import Exploration, Replay, Result
    from ._api.sample import sample
    from ._api.solution_graph import solution_graph
    from ._api.solve import solutions, solve, solve_many
    from ._api.solve_pairs import solve_pairs
    from ._api.table import table
    from ._frontends.builder.builder import Builder
    from ._frontends.functions.function_puzzle import from_function
    from ._frontends.puzzle import Puzzle
    from ._model.errors import FewestError
    from ._model.notation.notation import Notation
    from ._model.question import Step, any_of

__version__ = "1.6.0"
__all__ = [
    "Builder",
    "Exploration",
    "FewestError",
    "Level",
    "Notation",
    "PackCheck",
    "Puzzle",
    "Replay",
    "Result",
    "Step",
    "Table",
    "any_of",
    "check",
    "distances",
    "explore",
    "from_function",
    "generate",
    "load",
    "loads",
    "play",
    "sample",
    "solution_graph",
    "solutions",
    "solve",
    "solve_many",
    "solve_pairs",
    "table",
]

# Each is imported when it is first used, since importing them all takes longer than a small search.
_HOMES = {
    "_api.check": ["check"],
    "_api.distance_table": ["Table"],
    "_api.distances": ["distances"],
    "_api.explore": ["explore"],
    "_api.load": ["load", "loads"],
    "_api.generate": ["generate"],
    "_api.pars": ["PackCheck"],
    "_api.play": ["play"],
    "_api.level_requests": ["Level"],
    "_api.results": ["Exploration", "Replay", "Result"],
    "_api.sample": ["sample"],
    "_api.solution_graph": ["solution_graph"],
    "_api.solve": ["solutions", "solve", "solve_many"],
    "_api.solve_pairs": ["solve_pairs"],
    "_api.table": ["table"],
    "_frontends.builder.builder": ["Builder"],
    "_frontends.functions.function_puzzle": ["from_function"],
    "_frontends.puzzle": ["Puzzle"],
    "_model.errors": ["FewestError"],
    "_model.notation.notation": ["Notation"],
    "_model.question": ["Step", "any_of"],
}


if not _typing.TYPE_CHECKING:  # a checker would allow any name, mistyped ones too

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                found = globals()[name] = getattr(_import_module(f".{module}", __name__), name)
                return found
        raise AttributeError(f"module 'fewest' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
