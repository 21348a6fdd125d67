"""Python's statements."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from functools import singledispatch

from . import attributes, calls, expressions, operations, set_order
from .code import FAILED, Word
from .flow import Meeting
from .frames import Frame, Loop
from .refusal import Place, unknown_syntax
from .values import NONE, Value


def execute(frame: Frame, statements: Sequence[ast.stmt]) -> None:
    t = frame.t
    before = t.node, t.code.place
    for node in statements:
        t.node = node
        if frame.is_users:
            t.code.place = Place(frame.function.__code__.co_filename, node.lineno)
        _execute(node, frame)
    t.node, t.code.place = before


@singledispatch
def _execute(node: ast.AST, frame: Frame) -> None:
    raise unknown_syntax(node)


@_execute.register
def _nothing(node: ast.Pass | ast.Global | ast.Nonlocal, frame: Frame) -> None:
    """The declarations have had their effect on which names are local."""
    if isinstance(node, ast.Global) and frame.outer is not None:
        raise unknown_syntax(node)


@_execute.register
def _expression(node: ast.Expr, frame: Frame) -> None:
    inner, consumer = node.value, frame.on_yield
    if isinstance(inner, ast.Yield) and consumer:
        consumer(expressions.evaluate(frame, inner.value) if inner.value else NONE)
    elif isinstance(inner, ast.YieldFrom) and consumer:
        operations.each(frame.t, expressions.collection(frame, inner.value), consumer)
    elif not isinstance(inner, ast.Constant):
        expressions.evaluate(frame, inner)


@_execute.register
def _define(node: ast.FunctionDef, frame: Frame) -> None:
    function = expressions.closure(frame, node)
    for decorator in reversed(node.decorator_list):
        function = calls.call(frame.t, expressions.evaluate(frame, decorator), [function])
    frame.write(node.name, function)


# Assignment


@_execute.register
def _assign(node: ast.Assign | ast.AnnAssign, frame: Frame) -> None:
    if node.value is not None:
        value = expressions.evaluate(frame, node.value)
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            assign(frame, target, value)


def assign(frame: Frame, target: ast.expr, value: Value) -> None:
    if isinstance(target, ast.Name):
        frame.write(target.id, value)
    elif isinstance(target, ast.Subscript):
        attributes.method(frame.t, *_subscripted(frame, target, "__setitem__"), value)
    elif isinstance(target, ast.Tuple | ast.List):
        star = next((place for place, each in enumerate(target.elts) if isinstance(each, ast.Starred)), None)
        for each, part in zip(
            target.elts, operations.unpacked(frame.t, value, len(target.elts), star), strict=True
        ):
            assign(frame, each.value if isinstance(each, ast.Starred) else each, part)
    else:
        raise unknown_syntax(target)


@_execute.register
def _update(node: ast.AugAssign, frame: Frame) -> None:
    t, target = frame.t, node.target

    def updated(old: Value) -> Value:
        return operations.in_place(
            t, operations.OPERATORS[type(node.op)], old, expressions.evaluate(frame, node.value)
        )

    if isinstance(target, ast.Name):
        frame.write(target.id, updated(frame.read(target.id)))
    elif isinstance(target, ast.Subscript):
        whole, name, index = _subscripted(frame, target, "__setitem__")
        attributes.method(t, whole, name, index, updated(operations.subscript(t, whole, index)))
    else:
        raise unknown_syntax(target)


@_execute.register
def _delete(node: ast.Delete, frame: Frame) -> None:
    for target in node.targets:
        if not isinstance(target, ast.Subscript):
            raise unknown_syntax(target)
        attributes.method(frame.t, *_subscripted(frame, target, "__delitem__"))


def _subscripted(frame: Frame, target: ast.Subscript, method: str) -> tuple[Value, str, Value]:
    return expressions.evaluate(frame, target.value), method, expressions.evaluate(frame, target.slice)


# Control


@_execute.register
def _if(node: ast.If, frame: Frame) -> None:
    truth = expressions.test(frame, node.test)
    frame.t.either(truth, lambda: execute(frame, node.body), lambda: execute(frame, node.orelse))


@_execute.register
def _while(node: ast.While, frame: Frame) -> None:
    t, end, set_turn = frame.t, Meeting(), frame.t.set_turn

    def turn(_again: Meeting, done: Meeting) -> None:
        t.count_a_turn(may_be_endless=frame.is_users)
        t.only_while(expressions.test(frame, node.test), done)
        _loop_body(frame, node, end, set_turn)

    def to_the_end() -> None:
        t.loop(turn)
        execute(frame, node.orelse)

    t.follow(to_the_end, end)
    t.meet(end)


@_execute.register
def _for(node: ast.For, frame: Frame) -> None:
    t, end, set_turn = frame.t, Meeting(), frame.t.set_turn

    def turn(item: Value) -> None:
        assign(frame, node.target, item)
        _loop_body(frame, node, end, set_turn)

    def to_the_end() -> None:
        operations.each(t, expressions.collection(frame, node.iter), turn)
        execute(frame, node.orelse)

    t.follow(to_the_end, end)
    t.meet(end)


def _loop_body(frame: Frame, node: ast.For | ast.While, end: Meeting, set_turn: Word | None) -> None:
    frame.loops.append(Loop(following := Meeting(), end, set_turn))
    frame.t.follow(lambda: execute(frame, node.body), following)
    frame.loops.pop()
    frame.t.meet(following)


@_execute.register
def _jump(node: ast.Continue | ast.Break, frame: Frame) -> None:
    loop = frame.loops[-1]
    if isinstance(node, ast.Continue):
        raise frame.t.leave(loop.following)
    set_order.check_exit(frame.t, loop.set_turn)
    raise frame.t.leave(loop.end)


@_execute.register
def _return(node: ast.Return, frame: Frame) -> None:
    set_order.check_exit(frame.t, frame.set_turn)
    if frame.on_return is None:
        raise frame.t.leave(frame.returns, expressions.evaluate(frame, node.value) if node.value else NONE)
    if isinstance(node.value, ast.ListComp):  # only the search sees this list, so it need not be made
        frame.on_return(expressions.generator(frame, node.value))
    else:
        frame.on_return(expressions.collection(frame, node.value) if node.value else NONE)
    raise frame.t.leave(frame.returns)


@_execute.register
def _raise(node: ast.Raise, frame: Frame) -> None:
    """Plain Python will raise it."""
    raise frame.t.code.finish(FAILED)


@_execute.register
def _assert(node: ast.Assert, frame: Frame) -> None:
    if __debug__ or not frame.is_users:
        frame.t.code.require(expressions.test(frame, node.test))
