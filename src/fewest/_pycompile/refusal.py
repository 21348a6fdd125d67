"""Saying, in plain words, what cannot be compiled and what to write instead."""

from __future__ import annotations

import ast
from typing import Literal, NamedTuple

from .._model.errors import FewestError, InputError, in_brief

WORK_OUT_BEFORE = "work it out before the search, and look it up in a list or a dict"
ONLY_READ = "let the function only read what is outside it"
SORT_IT = "write sorted() round the set"


Role = Literal["moves", "predecessors", "key", "goal", "bound"]  # of a function, in a search


class Place(NamedTuple):
    file: str | None = None
    line: int | None = None


class RefusalError(InputError):
    is_no_fault = False  # of the function's, which then runs as it is

    def __init__(self, what: str, instead: str) -> None:
        super().__init__(f"{what} cannot be compiled; {instead}")

    def at(self, place: Place) -> RefusalError:
        if self.file is None:
            self.file, self.line = place
        return self


def as_refusal(error: Exception) -> RefusalError:
    """No search may fail for a fault in the translator. A budget's verdict, say, is raised again."""
    if isinstance(error, RefusalError):
        return error
    if isinstance(error, FewestError | MemoryError):
        raise error
    if isinstance(error, RecursionError):
        return RefusalError("code or a value that is nested this deep", "flatten it")
    return RefusalError(f"this code ({in_brief(error)})", "write it in simpler steps")


class BailOutError(FewestError):
    """Compiled code gave up as it ran. It may only need a wider layout."""

    def __init__(self, why: str, state: object = None, role: Role | None = None) -> None:
        super().__init__(why)
        self.state, self.role = state, role


_TEST_FIRST = "test for the case with if"
_SYNTAX: dict[type[ast.AST], tuple[str, str]] = {
    ast.Try: ("try and except", _TEST_FIRST),
    ast.TryStar: ("try and except", _TEST_FIRST),
    ast.With: ("a with statement", WORK_OUT_BEFORE),
    ast.Match: ("a match statement", "write if and elif"),
    ast.Import: ("an import inside a function", "import at the top of the file"),
    ast.ImportFrom: ("an import inside a function", "import at the top of the file"),
    ast.ClassDef: ("a class inside a function", "define it outside"),
    ast.Attribute: ("changing an attribute", "use a variable of the function's own, or make a new tuple"),
    ast.Global: ("global in an inner function", "declare it in the outer one"),
    ast.Name: ("del of a variable", "leave it out"),
    ast.Yield: ("the value of a yield", "write yield as a statement"),
    ast.YieldFrom: ("the value of a yield from", "write it as a statement"),
}


def unknown_syntax(node: ast.AST) -> RefusalError:
    what, instead = _SYNTAX.get(type(node)) or (f"`{ast.unparse(node).splitlines()[0]}`", WORK_OUT_BEFORE)
    return RefusalError(what, instead)
