"""What was derived from a puzzle's rules, in words; and pictures for notebooks."""

from __future__ import annotations

from collections import Counter
from typing import Any

from .._derive.invariants import invariants_of
from .._derive.narrowing import narrowed
from .._derive.pieces import structure_of
from .._derive.proofs import describe_invariant, describe_sites
from .._derive.reversal import is_reversible, reversed_rules
from .._model.errors import InputError
from .._model.goal import Goal
from .._model.position import ANY, Position
from .._model.puzzle import Puzzle, Question, Variant
from .._model.rule_puzzle import RuleQuestion
from .._model.rules import Rules, State, only, rules_within

_MOST_LISTED = 12


def describe(question: Question) -> dict[str, Any]:
    """Facts for `show`, ready for JSON."""
    facts: dict[str, Any] = {"start": None if question.start is None else str(question.show(question.start))}
    if not isinstance(question, RuleQuestion):
        return facts | {"goal": [] if question.goal_state is None else [str(question.goal_state)]}
    board, rules = question.board, question.rules
    shape = f"{board.sites // board.columns}x{board.columns} " if board.columns else ""
    costs = {rule.name: rule.cost for rule in rules.rules}
    facts |= {
        "goal": _goal_texts(question),
        "board": f"{shape}{board.kind} of {board.sites} sites",
        "symbols": list(question.puzzle.symbols),
        "moves": list(costs),
        "costs": {name: cost for name, cost in costs.items() if cost != 1},
        "avoid": len(rules.avoid),
    }
    return facts | {"derived": _derived(question, question.start or question.goal_state)}


def _goal_texts(question: RuleQuestion) -> list[str]:
    goal, names = question.goal or Goal(), question.rules.symbols
    texts = [str(question.show(state)) for state in goal.states]
    for guard, counts in goal.patterns:
        named = {site: names[only(allowed)] for site, allowed in guard if len(allowed) == 1}
        if counts:
            texts.append("any position with " + ", ".join(f"{n} of {names[symbol]}" for symbol, n in counts))
        elif question.puzzle._definition.notation.drawing:
            texts.append(question.puzzle._goal_text or "a position that leaves some sites open")
        else:
            texts.append(
                str(question._position([named.get(site, ANY) for site in range(question.board.sites)]))
            )
    return texts


def _derived(question: RuleQuestion, state: State | None) -> list[str]:
    from .._derive.packing import packing_of
    from .._derive.symmetry import symmetries_of

    rules, name = (
        question.rules if state is None else narrowed(question.rules, [state]),
        question.board.site_name,
    )
    structure, fields = structure_of(rules), packing_of(rules.domains).fields
    orbits = [orbit for orbit in structure.orbits if len(rules.domains[orbit.sites[0]]) > 1]
    facts = [f"packing: {sum(field.bits for field in fields)} bits a position", _reversal(rules)]
    alive = {rule.name.partition("@")[0] for rule in rules_within(question.rules.rules, rules.domains)}
    named = dict.fromkeys(rule.name.partition("@")[0] for rule in question.rules.rules)
    if (
        idle := [move for move in named if move not in alive]
    ) and not question.puzzle._definition.notation.drawing:
        facts.append(f"never applies: {' '.join(idle[:_MOST_LISTED])}")
    for orbit in orbits[:_MOST_LISTED] if any(len(orbit.sites) > 1 for orbit in orbits) else ():
        twists = f", with {orbit.twists} twists" if orbit.twists > 1 else ""
        facts.append(f"orbit: {describe_sites(orbit.sites, name)}{twists}")
    fixed = {
        structure.piece_at[site][only(domain)]
        for site, domain in enumerate(rules.domains)
        if len(domain) == 1
    }
    travelling = (structure.pieces[piece] for piece in sorted(structure.conserved - fixed))
    if kept := Counter(
        rules.symbols[p.symbols[0]] for p in travelling if len(structure.orbits[p.orbit].sites) > 1
    ):
        facts.append(f"conserved: the count of {' '.join(list(kept)[:32])}{' ...' * (len(kept) > 32)}")
    if state is not None:
        census = structure.census(state)
        sums = dict.fromkeys(
            describe_invariant(structure, each, name) for each in invariants_of(structure, census)
        )
        facts += [f"invariant: {each}" for each in list(sums)[:_MOST_LISTED]]
        if (arrangements := structure.arrangements(census)) < 10**60:
            facts.append(f"arrangements: at most {arrangements:,}")
    fixing = question.goal or (state and Goal((state,)))
    found = len(symmetries_of(rules, (fixing,) if fixing else ()))
    return [*facts, f"symmetries: {found} found, counting the identity"]


def _reversal(rules: Rules) -> str:
    if is_reversible(rules):
        return "reversal: every move can be undone"
    if reversed_rules(rules) is None:
        return "reversal: the moves forget too much, so searches run forward only"
    return "reversal: some moves are one-way; backward moves are derived"


def paint(subject: Any) -> str | None:
    """The SVG of a puzzle, a result, an exploration or a table."""
    from .._view import svg

    if isinstance(subject, Puzzle):
        position = picture_of(subject)
        return None if position is None else svg.position_svg(position)
    if getattr(subject, "layers", None):
        return svg.layers_svg(subject.layers)
    if hasattr(subject, "path") and subject.path:
        return svg.path_svg(subject.moves, subject.path)
    return svg.position_svg(subject.status.replace("_", " ")) if hasattr(subject, "status") else None


def picture_of(puzzle: Puzzle) -> Any:
    """The start, or else the goal, or else the bare board."""
    try:
        question = puzzle._pose(None, None, Variant())
    except InputError:
        return puzzle.name
    state = question.goal_state if question.start is None else question.start
    if state is not None:
        return question.show(state)
    blank: Position | None = (
        question._position("." * question.board.sites) if isinstance(question, RuleQuestion) else None
    )
    return blank or puzzle.name
