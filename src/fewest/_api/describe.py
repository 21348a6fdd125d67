"""What was derived from a puzzle's rules, in words."""

from __future__ import annotations

from collections import Counter
from typing import Any

from .._analysis.analysis import Analysis
from .._analysis.proofs import describe_invariant, describe_sites
from .._model.goal import Goal
from .._model.guards import State
from .._model.question import Question
from .._model.rule_question import RuleQuestion
from .._model.rules import only, rules_within
from .._model.turn_question import TurnQuestion
from .._model.turns import KEYS
from .._planner.context import analysis_of

_MOST_LISTED = 12


def describe(question: Question) -> dict[str, Any]:
    """Facts for `show`, ready for JSON."""
    facts: dict[str, Any] = {"start": str(question.show(question.start)) if question.has_start else None}
    if isinstance(question, TurnQuestion):
        return facts | _of_turns(question)
    if not isinstance(question, RuleQuestion):
        return facts | {"goal": [str(question.goal_state)] if question.has_goal_state else []}
    board, rules = question.spelling.board, question.rules
    shape = f"{board.sites // board.columns}x{board.columns} " if board.columns else ""
    costs = {rule.name: rule.cost for rule in rules.move_rules}
    facts |= {
        "goal": [each.text for each in question.goal_descriptions()],
        "board": f"{shape}{board.kind} of {board.sites} sites",
        "symbols": list(question.spelling.alphabet.listed),
        "moves": list(costs),
        "costs": {name: cost for name, cost in costs.items() if cost != 1},
        "avoid": len(rules.avoid),
    }
    if question.is_planning_task:  # each action is listed as a place of its schema
        places = [name.strip("()").replace(" ", "@", 1) for name in costs]
        facts |= {"board": f"{board.sites} variables", "moves": places, "costs": {}}
    facts["derived"] = _derived(question, question.start or question.goal_state)
    if question.start is not None and question.goal is not None:
        from .._planner.shown_heuristics import values_at_start

        facts["bounds"] = values_at_start(question)
    return facts


def _of_turns(question: TurnQuestion) -> dict[str, Any]:
    (game, merged, _), start = question.rules, question.start
    lines, telling = ({rule.line for rule in each.rules} for each in (game, merged))
    derived = [f"rules: {len(lines)} may apply here, in {len(game.rules)} cases"]
    if idle := sorted(lines - telling):
        derived.append(f"only for show: the rules of lines {' '.join(map(str, idle))}")
    facts = {
        "goal": [question.notation.goal],
        "board": f"{start.rows}x{start.columns} grid of {start.rows * start.columns} sites",
        "symbols": list(dict.fromkeys(question.show(start))),
        "moves": [KEYS[key] for key in game.keys],
        "costs": {},
    }
    if (twin := question.twin_of(question)) is None:
        return facts | {"derived": derived}
    from .._planner.shown_heuristics import values_at_start

    return facts | {
        "derived": [*derived, "pushing: it is searched as plain rules"],
        "bounds": values_at_start(twin),
    }


def _derived(question: RuleQuestion, state: State | None) -> list[str]:
    from .._encoding.packing import Packing

    whole, name = analysis_of(question.rules), question.spelling.site_name
    if state is not None:
        whole = whole.narrowed([state])
    analysis = whole if isinstance(whole, Analysis) else whole.relaxation
    is_exact = isinstance(whole, Analysis) or whole.exact is not None
    rules, structure, fields = analysis.rules, analysis.structure, Packing(analysis.rules.domains).fields
    orbits = [orbit for orbit in structure.orbits if len(rules.domains[orbit.sites[0]]) > 1]
    reversal = _reversal(analysis) if is_exact else "reversal: searches run forward only"
    facts = [f"packing: {sum(field.bits for field in fields)} bits a position", reversal]
    alive = {rule.name.partition("@")[0] for rule in rules_within(question.rules.move_rules, rules.domains)}
    named = dict.fromkeys(rule.name.partition("@")[0] for rule in question.rules.move_rules)
    idle = [move for move in named if move not in alive]
    if idle and not question.spelling.has_own_text:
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
        sums = dict.fromkeys(describe_invariant(structure, each, name) for each in analysis.invariants(state))
        facts += [f"invariant: {each}" for each in list(sums)[:_MOST_LISTED]]
        if (arrangements := structure.arrangements(census)) < 10**60:
            facts.append(f"arrangements: at most {arrangements:,}")
    fixing = question.goal or (state and Goal((state,)))
    if not is_exact or (fixing and fixing.has_clauses):
        return facts
    found = len(analysis.symmetries((fixing,) if fixing else ()))
    return [*facts, f"symmetries: {found} found, counting the identity"]


def _reversal(analysis: Analysis) -> str:
    if analysis.is_reversible:
        return "reversal: every move can be undone"
    if analysis.backward is None:
        return "reversal: the moves forget too much, so searches run forward only"
    return "reversal: some moves are one-way; backward moves are derived"
