"""Python's expressions."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from functools import singledispatch

from .._model.question import Step
from . import attributes, calls, operations, primitives, set_order
from .code import Word
from .frames import Closure, Consumer, Frame, Generator
from .kinds import Unusable
from .library import dicts, sequences, tables, text
from .refusal import Place, RefusalError, unknown_syntax
from .source import Definition, stored_names
from .translation import Translation
from .values import NONE, Value, flag, known, present, record, whole

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


def evaluate(frame: Frame, node: ast.expr) -> Value:
    t = frame.t
    before, t.node = (t.node, t.code.place), node
    if frame.is_users:
        t.code.place = Place(frame.function.__code__.co_filename, node.lineno)
    value = _evaluate(node, frame)
    t.node, t.code.place = before
    return value


def collection(frame: Frame, node: ast.expr) -> Value:
    """Something that is only looked through. Where it is written out, it needs no memory."""
    return _tuple(node, frame) if isinstance(node, ast.List) else evaluate(frame, node)


@singledispatch
def _evaluate(node: ast.AST, frame: Frame) -> Value:
    raise unknown_syntax(node)


@_evaluate.register
def _constant(node: ast.Constant, frame: Frame) -> Value:
    return frame.t.constant(node.value)


@_evaluate.register
def _name(node: ast.Name, frame: Frame) -> Value:
    return frame.read(node.id)


@_evaluate.register
def _walrus(node: ast.NamedExpr, frame: Frame) -> Value:
    frame.write(node.target.id, value := evaluate(frame, node.value))
    return value


@_evaluate.register
def _attribute(node: ast.Attribute, frame: Frame) -> Value:
    owner = present(frame.t.code, evaluate(frame, node.value))
    if frame.is_users:
        attributes.check_public(owner, node.attr)
    return attributes.attribute(frame.t, owner, node.attr)


@_evaluate.register
def _subscript(node: ast.Subscript, frame: Frame) -> Value:
    return operations.subscript(frame.t, evaluate(frame, node.value), evaluate(frame, node.slice))


@_evaluate.register
def _slice(node: ast.Slice, frame: Frame) -> Value:
    ends = node.lower, node.upper, node.step
    return record((evaluate(frame, each) if each else NONE for each in ends), sequences.Slice)


# Operators


@_evaluate.register
def _binary(node: ast.BinOp, frame: Frame) -> Value:
    left, right = evaluate(frame, node.left), evaluate(frame, node.right)
    return operations.binary(frame.t, operations.OPERATORS[type(node.op)], left, right)


@_evaluate.register
def _unary(node: ast.UnaryOp, frame: Frame) -> Value:
    if isinstance(node.op, ast.Not):
        return flag(frame.t.code.negated(test(frame, node.operand)))
    return operations.unary(frame.t, operations.OPERATORS[type(node.op)], evaluate(frame, node.operand))


def test(frame: Frame, node: ast.expr) -> Word:
    """Only the truth is wanted, so the operands of `and` and `or` need not be alike."""
    if not isinstance(node, ast.BoolOp):
        return operations.truth(frame.t, evaluate(frame, node))
    return _lazily(frame, node, node.values, lambda each: flag(test(frame, each))).word


@_evaluate.register
def _and_or(node: ast.BoolOp, frame: Frame) -> Value:
    return _lazily(frame, node, node.values, lambda each: evaluate(frame, each))


def _lazily(
    frame: Frame, node: ast.BoolOp, rest: Sequence[ast.expr], take: Callable[[ast.expr], Value]
) -> Value:
    first = take(rest[0])
    if len(rest) == 1:
        return first
    truth = operations.truth(frame.t, first)
    goes_on = truth if isinstance(node.op, ast.And) else frame.t.code.negated(truth)
    return frame.t.either(goes_on, lambda: _lazily(frame, node, rest[1:], take), lambda: first)


@_evaluate.register
def _choice(node: ast.IfExp, frame: Frame) -> Value:
    truth = test(frame, node.test)
    return frame.t.either(truth, lambda: evaluate(frame, node.body), lambda: evaluate(frame, node.orelse))


@_evaluate.register
def _comparison(node: ast.Compare, frame: Frame) -> Value:
    def onward(left: Value, link: int) -> Value:
        relation, operand = node.ops[link], node.comparators[link]
        is_listed = isinstance(relation, ast.In | ast.NotIn) and isinstance(operand, ast.List | ast.Set)
        right = _tuple(operand, frame) if is_listed else evaluate(frame, operand)  # type: ignore[arg-type]
        if is_listed and isinstance(operand, ast.Set):  # Python raises an error for what has no hash
            frame.t.library(tables.hashed, whole(1), left)
        result = _related(frame.t, relation, left, right)
        if link + 1 == len(node.ops):
            return result
        return frame.t.either(result.word, lambda: onward(right, link + 1), lambda: result)

    return onward(evaluate(frame, node.left), 0)


def _related(t: Translation, relation: ast.cmpop, left: Value, right: Value) -> Value:
    if isinstance(relation, ast.In | ast.NotIn):
        truth = operations.contains(t, right, left)
    elif isinstance(relation, ast.Is | ast.IsNot):
        truth = operations.identical(t, left, right)
    else:
        return operations.compared(t, operations.OPERATORS[type(relation)], left, right)
    return flag(t.code.negated(truth) if isinstance(relation, ast.NotIn | ast.IsNot) else truth)


# Collections


@_evaluate.register(ast.Tuple)
def _tuple(node: ast.Tuple | ast.List | ast.Set, frame: Frame) -> Value:
    t, joined = frame.t, record([])
    for each in node.elts:
        if isinstance(each, ast.Starred):
            more = t.library(sequences.tuple_, collection(frame, each.value))
        else:
            more = record([evaluate(frame, each)])
        joined = primitives.collections.joined(t, joined, more)
    return joined


@_evaluate.register
def _list(node: ast.List, frame: Frame) -> Value:
    return primitives.collections.listed(frame.t, _tuple(node, frame))


@_evaluate.register
def _set(node: ast.Set, frame: Frame) -> Value:
    return frame.t.library(tables.set_, _tuple(node, frame))


@_evaluate.register
def _dict(node: ast.Dict, frame: Frame) -> Value:
    made = frame.t.library(dicts.dict_)
    for key, value in zip(node.keys, node.values, strict=True):
        if key is None:
            attributes.method(frame.t, made, "update", evaluate(frame, value))
        else:
            attributes.method(frame.t, made, "__setitem__", evaluate(frame, key), evaluate(frame, value))
    return made


@_evaluate.register
def _comprehension(node: Comprehension, frame: Frame) -> Value:
    if isinstance(node, ast.GeneratorExp):
        return generator(frame.capture(), node)
    makers = {ast.ListComp: sequences.list_, ast.SetComp: tables.set_, ast.DictComp: dicts.dict_}
    return frame.t.library(makers[type(node)], generator(frame, node))


def generator(outer: Frame, node: Comprehension) -> Value:
    t, outermost = outer.t, operations.iterated(outer.t, collection(outer, node.generators[0].iter))
    names = frozenset(stored_names(each for clause in node.generators for each in ast.walk(clause.target)))

    def run(consumer: Consumer) -> None:
        frame = Frame(t, t.new_site(node), names, outer.function, outer)
        with t.inside(frame.site):
            _clauses(frame, node, 0, outermost, consumer)
        frame.close(t.variables)

    return known(Generator(t, t.new_site("generator"), run, is_unordered=set_order.is_unordered(outermost)))


def _clauses(frame: Frame, node: Comprehension, first: int, items: Value, consumer: Consumer) -> None:
    clause = node.generators[first]

    def if_all(conditions: Sequence[ast.expr]) -> None:
        if conditions:
            frame.t.either(test(frame, conditions[0]), lambda: if_all(conditions[1:]))
        elif first + 1 < len(node.generators):
            _clauses(frame, node, first + 1, collection(frame, node.generators[first + 1].iter), consumer)
        elif isinstance(node, ast.DictComp):
            consumer(record([evaluate(frame, node.key), evaluate(frame, node.value)]))
        else:
            consumer(evaluate(frame, node.elt))

    def turn(item: Value) -> None:
        frame.t.walkers.assign(frame, clause.target, item)
        if_all(clause.ifs)

    operations.each(frame.t, items, turn)


@_evaluate.register
def _formatted(node: ast.JoinedStr, frame: Frame) -> Value:
    t, parts = frame.t, _fields(frame, node)
    is_plain = all(
        getattr(each, "conversion", -1) < 0 and not getattr(each, "format_spec", None) for each in node.values
    )
    texts = [t.library(text.str_, part) for part in parts] if is_plain else []
    if not is_plain or any(isinstance(each.kind, Unusable) for each in texts):
        return Value(Unusable(RefusalError("an f-string of more than ints and text", "use a tuple")))
    return attributes.method(t, t.constant(""), "join", record(texts))


def _fields(frame: Frame, node: ast.JoinedStr) -> list[Value]:
    parts = []
    for each in node.values:
        parts.append(evaluate(frame, each.value if isinstance(each, ast.FormattedValue) else each))
        if isinstance(each, ast.FormattedValue) and each.format_spec:
            evaluate(frame, each.format_spec)
    return parts


# Functions


@_evaluate.register(ast.Lambda)
def _lambda(node: ast.Lambda, frame: Frame) -> Value:
    return closure(frame, node)


def closure(frame: Frame, node: Definition) -> Value:
    given = node.args
    last = zip(reversed(given.posonlyargs + given.args), reversed(given.defaults), strict=False)
    pairs = [*last, *zip(given.kwonlyargs, given.kw_defaults, strict=True)]
    return known(Closure(node, frame, {name.arg: evaluate(frame, each) for name, each in pairs if each}))


@_evaluate.register
def _call(node: ast.Call, frame: Frame) -> Value:
    function, arguments, keywords = evaluate(frame, node.func), list[Value](), {}
    is_step = function.thing is Step
    for each in node.args:
        if isinstance(each, ast.Starred):
            arguments += operations.spread(frame.t, evaluate(frame, each.value))
        else:
            arguments.append((_move_name if is_step and len(arguments) == 1 else evaluate)(frame, each))
    for keyword in node.keywords:
        if keyword.arg is None:
            raise RefusalError("** in a call", "name each argument")
        keywords[keyword.arg] = (_move_name if is_step and keyword.arg == "name" else evaluate)(
            frame, keyword.value
        )
    return calls.call(frame.t, function, arguments, keywords)


def _move_name(frame: Frame, node: ast.expr) -> Value:
    """An f-string need not be put together, since a solution is replayed in plain Python."""
    if not isinstance(node, ast.JoinedStr):
        return evaluate(frame, node)
    _fields(frame, node)
    return NONE
