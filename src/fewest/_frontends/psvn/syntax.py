"""The syntax of PSVN: a stream of words that gives domains, then rules and goals."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ..._model.errors import InputError, quoted, unknown
from ..._model.limits import MAX_SITES, MAX_SYMBOLS, within_limit
from ..._model.notation.alphabet import checked_symbol
from ..word_lines import checked_name, is_number, number, word_lines

Domain = tuple[str, ...]

_ARROW, _MARKS = "=>", "*\\+"
_KEYWORDS = (_ARROW, "goal", "label", "cost")


class PsvnSide(NamedTuple):
    """One side of a rule, or a goal, by site from 1. A site with `-` is in neither mapping."""

    constants: dict[int, str]
    variables: dict[int, str]


class Statement(NamedTuple):
    """A rule, or a goal, which has no right side."""

    line: int
    left: PsvnSide
    right: PsvnSide | None = None
    label: str = ""
    cost: int = 1


class Parser:
    """Errors have no line of their own: `line` is that of the last word read."""

    def __init__(self, text: str) -> None:
        self.line = 1
        self.domains: list[Domain] = []  # one for each site
        self.symbols: dict[str, str] = {}  # in lower case -> as first written
        self.labels: dict[str, str] = {}
        self._named: dict[str, Domain] = {}
        self._values: list[frozenset[str]] = []
        self._words = ((line.number, word) for line in word_lines(text, "#;") for word in line.words)
        self._ahead = next(self._words, None)

    def read_domains(self) -> None:
        while self._accept("domain"):
            self._declare_domain()
        sites = number(self._next("the number of variables"), "the number of variables", 1)
        within_limit(sites, MAX_SITES, "sites")
        names = []
        for _ in range(sites):
            names.append(self._next(f"a domain for each of the {sites} variables").casefold())
            self.domains.append(self._domain(names[-1]))
        values = {name: frozenset(self._named[name]) for name in set(names)}
        self._values = [values[name] for name in names]

    def statements(self) -> Iterator[Statement]:
        rules = 0
        while self._ahead:
            line = self._ahead[0]
            if self._accept("goal"):
                yield Statement(line, self._side("the goal"))
            else:
                rules += 1
                yield self._rule(line, f"rule_{rules}")

    def _declare_domain(self) -> None:
        name = checked_name(self._next("the domain's name")).casefold()
        if name in self._named:
            raise InputError(f"the domain {quoted(name)} is declared twice")
        if is_number(name.removesuffix("n")):
            raise InputError(f"{quoted(name)} cannot name a domain: it stands for a range of numbers")
        size = number(self._next("the domain's size"), "the domain's size", 1, MAX_SYMBOLS)
        values: dict[str, None] = {}
        for _ in range(size):
            word = self._next(f"the domain's {size} values")
            if word == "-" or word.startswith("*") or word.casefold() in _KEYWORDS:
                raise InputError(f"{quoted(word)} cannot be a value: it has a meaning in rules")
            if (value := self._symbol(word)) in values:
                raise InputError(f"the domain lists {quoted(word)} twice")
            values[value] = None
        self._named[name] = tuple(values)

    def _domain(self, name: str) -> Domain:
        if name not in self._named:
            digits = name.removesuffix("n")
            if not is_number(digits):
                raise unknown("domain", name, self._named)
            first, size = int(digits != name), number(digits, "a domain's size", 1, MAX_SYMBOLS)
            self._named[name] = tuple(self._symbol(str(first + index)) for index in range(size))
        return self._named[name]

    def _symbol(self, word: str) -> str:
        if (key := word.casefold()) not in self.symbols:
            within_limit(len(self.symbols) + 1, MAX_SYMBOLS, "symbols")
            self.symbols[key] = checked_symbol(checked_name(word))
        return self.symbols[key]

    def _rule(self, line: int, label: str) -> Statement:
        left = self._side("the rule's left side")
        if (word := self._next(_ARROW)) != _ARROW:
            raise InputError(f"expected {_ARROW} after {len(self.domains)} values, found {quoted(word)}")
        right = self._side("the rule's right side", is_tested=False)
        if self._accept("label"):
            label = checked_name(self._next("a label"))
        cost = number(self._next("a cost"), "a COST", 0) if self._accept("cost") else 1
        return Statement(line, left, right, self.labels.setdefault(label.casefold(), label), cost)

    def _side(self, what: str, *, is_tested: bool = True) -> PsvnSide:
        """A marked value is not tested. A marked variable only binds, where no other place binds it."""
        side, sites, marked = PsvnSide({}, {}), len(self.domains), dict[int, str]()
        for site, values in enumerate(self._values, 1):
            word = self._next(f"the rest of {what}")
            is_marked = word[0] in _MARKS and self.symbols.get(word.casefold()) not in values
            key = word.casefold()[is_marked:]
            if key in _KEYWORDS or not key:
                raise InputError(f"{what} needs {sites} values, but has {site - 1} before {quoted(word)}")
            if self.symbols.get(key) in values:
                if not (is_marked and is_tested):
                    side.constants[site] = self.symbols[key]
            elif is_number(key):
                raise InputError(f"{quoted(word)} is not in the domain of variable {site}")
            elif key != "-":
                (marked if is_marked and is_tested else side.variables)[site] = key
        for site, key in marked.items():
            if key not in side.variables.values():
                side.variables[site] = key
        return side

    def _accept(self, keyword: str) -> bool:
        found = self._ahead is not None and self._ahead[1].casefold() == keyword
        if found:
            self._next(keyword)
        return found

    def _next(self, expected: str) -> str:
        if self._ahead is None:
            raise InputError(f"the file ends early: expected {expected}")
        (self.line, word), self._ahead = self._ahead, next(self._words, None)
        return word
