"""PSVN state spaces as rules of the one model."""

from __future__ import annotations

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ..._model.errors import InputError, located, quoted
from ..._model.limits import MAX_RULE_PARTS, MAX_RULES, within_limit
from ..._model.notation.notation import Notation
from ..._model.notation.position import ANY, punctuation_in, split_words
from ..builder.builder import Builder
from ..puzzle import Puzzle
from .syntax import Domain, Parser, PsvnSide, Statement

#: The variables that must be replaced by each of their values in turn.
Choices = dict[str, Domain]


def read_psvn(text: str, name: str) -> Puzzle:
    parser = Parser(text)
    try:
        parser.read_domains()
        statements = list(_within_limits(parser))
    except InputError as error:
        error.line = error.line or parser.line
        raise
    if not parser.labels:
        raise InputError("the file has no rules", line=parser.line)

    sites = range(1, len(parser.domains) + 1)
    builder = _builder(name, parser.domains)
    goals = []
    for statement, choices in statements:
        with located(line=statement.line):
            for values in _assignments(choices):
                when = _constants(statement.left, values)
                if statement.right is None:
                    goals.append([when.get(site, ANY) for site in sites])
                else:
                    put, take = _constants(statement.right, values), _copies(statement, values)
                    builder.move(statement.label, when=when, put=put, take=take, cost=statement.cost)
    return builder.build(goal=goals or None, notation=_PsvnNotation(parser.symbols, parser.labels))


def _builder(name: str, domains: Sequence[Domain]) -> Builder:
    sites_by_domain = defaultdict(list)
    for site, domain in enumerate(domains, 1):
        sites_by_domain[domain].append(site)
    builder = Builder(name, symbols=dict.fromkeys(itertools.chain(*sites_by_domain)), sites=len(domains))
    for domain, sites in sites_by_domain.items():
        builder.restrict(sites, domain)
    return builder


def _within_limits(parser: Parser) -> Iterator[tuple[Statement, Choices]]:
    """Count what each statement expands to before any is expanded, so that a refusal is quick."""
    total = parts = 0
    for statement in parser.statements():
        with located(line=statement.line):
            choices, count = _choices(statement, parser.domains), 1
            for domain in choices.values():
                count = min(count * len(domain), MAX_RULES + 1)
            _, left, right, *_ = statement
            total += count
            parts += count * (sum(map(len, left + right)) if right else len(parser.domains))
            within_limit(total, MAX_RULES, "rules and goals, once their repeated variables are expanded")
            within_limit(parts, MAX_RULE_PARTS, "sites tested and changed by all rules and goals together")
        yield statement, choices


def _choices(statement: Statement, domains: Sequence[Domain]) -> Choices:
    """A variable that is on the left exactly once is only copied. Any other stands for each of its values."""
    domain_of: Choices = {}
    for side in filter(None, (statement.left, statement.right)):
        for site, variable in side.variables.items():
            domain = domains[site - 1]
            if domain_of.setdefault(variable, domain) is not domain and domain_of[variable] != domain:
                raise InputError(f"the variable {quoted(variable.upper())} is used in two different domains")
    on_left = Counter(statement.left.variables.values())
    return {variable: domain for variable, domain in domain_of.items() if on_left[variable] != 1}


def _assignments(choices: Choices) -> Iterator[dict[str, str]]:
    return (dict(zip(choices, values, strict=True)) for values in itertools.product(*choices.values()))


def _constants(side: PsvnSide, values: Mapping[str, str]) -> dict[int, str]:
    return side.constants | {site: values[name] for site, name in side.variables.items() if name in values}


def _copies(rule: Statement, values: Mapping[str, str]) -> dict[int, int]:
    source = {name: site for site, name in rule.left.variables.items() if name not in values}
    targets = rule.right.variables if rule.right else {}
    return {site: source[name] for site, name in targets.items() if source.get(name, site) != site}


class _PsvnNotation(Notation):
    """Values and labels in any letter case, and `-` for `?`."""

    def __init__(self, symbols: Mapping[str, str], labels: Mapping[str, str]) -> None:
        self._symbols = {**symbols, "-": ANY}
        self._labels = labels
        self._punctuation = punctuation_in(symbols)
        self._run_together = all(len(symbol) == 1 for symbol in symbols.values())

    def read(self, text: str) -> list[str]:
        words = split_words(text, self._punctuation)
        parts = "".join(words) if self._run_together else words
        return [self._symbols.get(part.casefold(), part) for part in parts]

    def read_moves(self, text: str) -> list[str]:
        # A label may hold punctuation that elsewhere separates moves.
        words = text.split()
        if not all(word.casefold() in self._labels for word in words):
            words = super().read_moves(text)
        return [self._labels.get(word.casefold(), word) for word in words]
