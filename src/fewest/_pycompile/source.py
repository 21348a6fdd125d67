"""A function's syntax tree. Its file may have been edited since it was loaded, so the two are compared."""

from __future__ import annotations
import __future__

import ast
import linecache
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from types import CodeType, FunctionType

from .classes import is_library, may_be_written_out
from .refusal import Place, RefusalError

Definition = ast.FunctionDef | ast.Lambda
_SCOPES = ast.FunctionDef, ast.Lambda, ast.ClassDef


class NoSourceError(RefusalError):
    is_no_fault = True

    def __init__(self, code: CodeType) -> None:
        super().__init__(f"{code.co_name}, whose source is not at hand,", "put it in a file or a notebook")
        self.at(Place(code.co_filename, code.co_firstlineno))


def check_source(function: object) -> None:
    function = getattr(function, "__func__", function)
    if type(function) is FunctionType and may_be_written_out(function):
        definition_of(function)


def definition_of(function: FunctionType) -> Definition:
    return _definition(function.__code__, function.__code__.co_filename, is_library(function))


@lru_cache(maxsize=1024)
def _definition(code: CodeType, file: str, is_trusted: bool) -> Definition:
    with suppress(SyntaxError, ValueError):
        module = _parsed(_text(file), file)
        twin = code if is_trusted else next(_twins_in(module, code), None)
        if twin and (
            found := [each for each in _definitions_at(module, twin.co_firstlineno) if _may_be(each, twin)]
        ):
            return found[-1]  # the innermost
    raise NoSourceError(code)


def _text(file: str) -> str:
    if file == "<string>" and sys.argv[:1] == ["-c"]:
        return sys.orig_argv[-len(sys.argv)]
    linecache.checkcache(file)
    return "".join(linecache.getlines(file))


@lru_cache(maxsize=32)
def _parsed(text: str, file: str) -> ast.Module:
    return ast.parse(text, file)


def _definitions_at(node: ast.AST, line: int) -> Iterator[Definition]:
    """Those that begin on this line, outer ones first."""
    for child in ast.iter_child_nodes(node):
        if line > getattr(child, "end_lineno", line):
            continue
        first = getattr((getattr(child, "decorator_list", None) or [child])[0], "lineno", line)
        if first == line and isinstance(child, Definition):
            yield child
        if first <= line:
            yield from _definitions_at(child, line)


def _may_be(node: Definition, code: CodeType) -> bool:
    """A line may hold several lambdas, so the columns of the instructions must lie in this one's body."""
    if isinstance(node, ast.FunctionDef):
        return node.name == code.co_name
    body = node.body
    first, last = (body.lineno, body.col_offset), (body.end_lineno, body.end_col_offset)
    spans = [((line, left), (end, right)) for line, end, left, right in code.co_positions() if right]
    inside = [span for span in spans if span[0] != (node.lineno, node.col_offset)]
    return code.co_name == "<lambda>" and bool(inside) and all(first <= a and b <= last for a, b in inside)


def _twins_in(module: ast.Module, code: CodeType) -> Iterator[CodeType]:
    """What the text compiles to with the same instructions. IPython's %autoreload moves them to other lines.

    A file is compiled whole, and a notebook's cell a statement at a time. The bytecode differs.
    """
    flags = code.co_flags & __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    alone = [ast.Module([each], []) for each in module.body if code.co_firstlineno <= (each.end_lineno or 0)]
    for unit in module, *alone[:1]:
        codes = _codes_in(compile(unit, code.co_filename, "exec", flags, dont_inherit=True))
        twins = [each for each in codes if each.co_name == code.co_name and _bare(each) == _bare(code)]
        yield from sorted(twins, key=lambda twin: twin != code)


def _bare(code: CodeType) -> CodeType:
    constants = tuple(_bare(each) if isinstance(each, CodeType) else each for each in code.co_consts)
    return code.replace(co_firstlineno=1, co_linetable=b"", co_consts=constants)


def _codes_in(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _codes_in(constant)


def body_of(node: Definition) -> list[ast.stmt]:
    return (
        node.body if isinstance(node, ast.FunctionDef) else [ast.copy_location(ast.Return(node.body), node)]
    )


@lru_cache(maxsize=1024)
def is_generator(node: Definition) -> bool:
    return any(isinstance(each, ast.Yield | ast.YieldFrom) for each in _nodes_of(node))


@lru_cache(maxsize=1024)
def local_names(node: Definition) -> frozenset[str]:
    nodes = _nodes_of(node)
    names = {each.arg for each in nodes if isinstance(each, ast.arg)} | stored_names(nodes)
    names |= {each.name for each in nodes if isinstance(each, ast.FunctionDef)}
    declared = (each.names for each in nodes if isinstance(each, ast.Global | ast.Nonlocal))
    return frozenset(names.difference(*declared))


def stored_names(nodes: Iterable[ast.AST]) -> set[str]:
    return {each.id for each in nodes if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)}


@lru_cache(maxsize=16)
def _nodes_of(node: Definition) -> list[ast.AST]:
    return list(_in_scope([node.args, *body_of(node)]))


def _in_scope(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """All that is in them, but for inner functions and the variables of comprehensions."""
    for node in nodes:
        yield node
        if isinstance(node, ast.comprehension):
            yield from _in_scope([node.iter, *node.ifs])
        elif not isinstance(node, _SCOPES):
            yield from _in_scope(ast.iter_child_nodes(node))
