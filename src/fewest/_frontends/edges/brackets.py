"""Edges in brackets, such as `[(1, 2), (2, 3)]`. A site may be a tuple, as in NetworkX's grid graphs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..._model.errors import InputError, quoted
from ..._model.limits import MAX_NESTING, within_limit
from .rows import ATTRIBUTES, TextRow

OPENING = re.compile(r"\s*(?:\w+\s*=\s*)?(?=[\[({])")
_TOKEN = re.compile(r"""[\[\](){}]|"[^"]*"|'[^']*'|[^\s\[\](){},;]+""")
_LINK = re.compile(r"(?<=\d)-(?=\d)|\s(--?|<->)\s")


@dataclass
class _Group:
    """What a pair of brackets holds, or what a line holds outside all brackets."""

    line: int
    items: list[str | _Group] = field(default_factory=list)
    has_attributes: bool = False

    @property
    def is_flat(self) -> bool:
        return all(isinstance(item, str) for item in self.items)

    @property
    def groups(self) -> list[_Group]:
        return [item for item in self.items if isinstance(item, _Group)]

    def __str__(self) -> str:
        return f"({', '.join(map(str, self.items))})"


def bracketed_rows(lines: list[str]) -> Iterator[TextRow]:
    outermost = _parsed(lines)
    bracketed = [each for each in outermost if each.groups and not each.has_attributes]
    if len(bracketed) > 1 and all(len(each.groups) == 2 and each.groups[0].is_flat for each in bracketed):
        raise InputError(
            "this may be two edges, or one whose sites are tuples; "
            "give each edge a line of its own, or end each line with {}",
            line=bracketed[0].line,
        )
    for each in outermost:
        if each.is_flat or each.has_attributes:
            yield _edge(each)
        elif len(bracketed) == len(each.items) == 1 and not each.groups[0].is_flat:
            yield from _listed(each.groups[0])
        else:
            yield from _listed(each)


def _listed(edges: _Group) -> Iterator[TextRow]:
    if edges.groups != edges.items:
        name = next(item for item in edges.items if isinstance(item, str))
        raise InputError(
            f"expected only edges in brackets, but {quoted(name)} is among them", line=edges.line
        )
    return (_edge(edge) for edge in edges.groups if edge.items)


def _edge(edge: _Group) -> TextRow:
    return TextRow(edge.line, list(map(str, edge.items)))


def _parsed(lines: list[str]) -> list[_Group]:
    outermost, unclosed = list[_Group](), list[_Group]()
    for number, line in enumerate(lines, 1):
        if not unclosed:
            has_attributes = line.rstrip().endswith("}") and bool(ATTRIBUTES.search(line))
            outermost.append(_Group(number, has_attributes=has_attributes))
        text = line[opening.end() :] if (opening := OPENING.match(line)) else line
        for token in _TOKEN.findall(_LINK.sub(" ", ATTRIBUTES.sub("", text))):
            around = unclosed[-1] if unclosed else outermost[-1]
            if token in "[({":
                unclosed.append(_Group(number))
                around.items.append(unclosed[-1])
                within_limit(len(unclosed), MAX_NESTING, "levels of nesting")
            elif token not in "])}":
                around.items.append(token.strip("\"'"))
            elif unclosed:
                unclosed.pop()
            else:
                raise InputError(f"{quoted(token)} closes no bracket", line=number)
    if unclosed:
        raise InputError("a bracket is not closed", line=unclosed[-1].line)
    return [each for each in outermost if each.items]
