"""Long sequences of moves that an earlier sequence repeats, found by trying them (Taylor and Korf, 1993).

This needs moves that do the same whatever the pieces are: those of a group, or of a lone blank. The blank's
site is then the *context*, which alone says what moves there are. A *word* is a path from a context.

Of two words that shuffle alike, the longer or later is forbidden. The first shortest solution holds no such
word, since putting in the other would give an earlier one.
"""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import numpy as np

from .._model.guards import State
from .._native.arrays import Array
from .._native.idastar import FORBIDDEN, Histories
from .._runtime.budget import Budget
from .analysis import Analysis
from .automorphisms import mixed
from .facelets import MOST_FACELETS, facelets_of

_NONE = -1
_MOST_RULES = 512
_WORTH_AGAIN = 4  # times as many words
_COPIES = 8  # of the last level's bytes, while it is made


class RulePermutations(NamedTuple):
    sources: Array  # [rule, point] -> the point that it takes from
    needs: Array  # [rule] -> context
    leaves: Array  # [rule] -> context


class _Level(NamedTuple):
    """The words of one length that are not forbidden, in move order."""

    contexts: Array  # where each ends
    suffixes: Array  # the word without its first move, in the level before
    outcomes: Array  # [word]: | each point's source | the context that it starts from | zeros |


class MovePruner:
    """The automaton so far, which a longer search may ask to be larger."""

    def __init__(self, analysis: Analysis, like: State) -> None:
        self._analysis, self._like, self._tried = analysis, like, 0.0
        zeros = np.zeros(len(analysis.rules.rules), np.uint32)
        self.legal_after: list[int] | None = None  # [rule] -> a bit for each rule, if the context tells
        self.histories = Histories(opening=zeros, choice_of=zeros, following=np.zeros((1, 1), np.uint32))

    def grow_to(self, most_words: float, budget: Budget) -> None:
        if most_words > _WORTH_AGAIN * self._tried and self._shuffles is not None:
            self._tried = most_words
            most_words = min(most_words, budget.room() / (_COPIES * (self._shuffles.sources.shape[1] + 24)))
            needs, leaves = self._shuffles.needs.tolist(), self._shuffles.leaves.tolist()
            legal = {end: sum(1 << n for n, need in enumerate(needs) if need == end) for end in set(leaves)}
            self.legal_after = [legal[end] for end in leaves]
            self.histories = _forbidding_repeats(self._shuffles, most_words, budget)

    @cached_property
    def _shuffles(self) -> RulePermutations | None:
        return _shuffles_of(self._analysis, self._like)


def _shuffles_of(analysis: Analysis, like: State) -> RulePermutations | None:
    if len(analysis.rules.rules) > _MOST_RULES:
        return None
    if (facelets := analysis.extension(facelets_of)) is not None:
        return RulePermutations(facelets.undoing, *np.zeros((2, len(facelets.moves)), np.int64))
    rules, structure, blank = analysis.rules, analysis.structure, analysis.structure.filler
    if blank is None or like.count(blank) != 1 or not structure.only_permutes or len(like) > MOST_FACELETS:
        return None
    if rules.avoid or rules.has_costs:
        return None
    shuffles = RulePermutations(
        np.tile(np.arange(len(like)), (len(rules.rules), 1)), *np.zeros((2, len(rules.rules)), np.int64)
    )
    for index, (rule, flow) in enumerate(zip(rules.rules, structure.flows, strict=True)):
        step = next(move for move in flow.moves if flow.pinned.get(move.source) == blank)
        others = (test for test in rule.guard if test[0] != step.source)
        if any(rules.domains[site] - allowed - {blank} for site, allowed in others):
            return None
        if any(move.mapping is not None for move in flow.moves):
            return None
        for move in flow.moves:
            shuffles.sources[index, move.site] = move.source
        shuffles.needs[index], shuffles.leaves[index] = step.source, step.site
    return shuffles


def _forbidding_repeats(shuffles: RulePermutations, most_words: float, budget: Budget) -> Histories:
    """From all words of two moves, and as many longer ones as are allowed."""
    choice_of, rule_at = _choices(shuffles)
    levels, onward, repeats = [_empty_words(shuffles, len(rule_at))], list[Array](), list[Array]()
    while len(levels[-1].contexts) and (
        len(levels) < 3 or len(levels[-1].contexts) ** 2 / len(levels[-2].contexts) < most_words
    ):
        budget.check()
        last = levels[-1]
        rules = rule_at[last.contexts]
        suffixes = (
            onward[-1][last.suffixes] if onward else np.where(rules >= 0, shuffles.leaves[rules], _NONE)
        )
        words, choices = np.nonzero(suffixes != _NONE)
        rules = rules[words, choices]
        outcomes = _shuffled(last.outcomes.take(words, axis=0), rules, shuffles)
        is_new = _are_new(np.concatenate([*(each.outcomes for each in levels), outcomes]))
        is_new = is_new[len(is_new) - len(words) :]

        repeats.append(np.bincount(words[~is_new], minlength=len(last.contexts)) > 0)
        words, choices = words[is_new], choices[is_new]
        onward.append(np.full(suffixes.shape, _NONE, np.int32))
        onward[-1][words, choices] = np.arange(len(words))
        levels.append(_Level(shuffles.leaves[rules[is_new]], suffixes[words, choices], outcomes[is_new]))
    following = _automaton(levels, onward, repeats)
    return Histories(following[shuffles.needs, choice_of], choice_of.astype(np.uint32), following)


def _choices(shuffles: RulePermutations) -> tuple[Array, Array]:
    """Each rule's number among those of its context, and [context, choice] -> rule."""
    needs = shuffles.needs.tolist()
    choice_of = np.array([needs[:rule].count(context) for rule, context in enumerate(needs)])
    rule_at = np.full((max(*needs, *shuffles.leaves) + 1, choice_of.max() + 1), _NONE, np.int32)
    rule_at[needs, choice_of] = np.arange(len(needs))
    return choice_of, rule_at


def _empty_words(shuffles: RulePermutations, contexts: int) -> _Level:
    points = shuffles.sources.shape[1]
    outcomes = np.zeros((contexts, points // 8 * 8 + 8), np.uint8)
    outcomes[:, :points], outcomes[:, points] = np.arange(points), np.arange(contexts)
    return _Level(np.arange(contexts), np.arange(contexts), outcomes)


def _shuffled(outcomes: Array, rules: Array, shuffles: RulePermutations) -> Array:
    for rule, sources in enumerate(shuffles.sources):
        words = np.flatnonzero(rules == rule)[:, None]
        points = np.flatnonzero(sources != np.arange(len(sources)))
        outcomes[words, points] = outcomes[words, sources[points]]
    return outcomes


def _are_new(outcomes: Array) -> Array:
    """Hashes only bring equal rows together: each repeat is compared in full."""
    hashes = np.zeros(len(outcomes), np.uint64)
    for column in outcomes.view(np.uint64).T:
        hashes = mixed(hashes ^ column)
    row_bits = np.uint64(len(outcomes).bit_length())
    ordered = np.sort(hashes << row_bits | np.arange(len(outcomes), dtype=np.uint64))
    alike = np.flatnonzero(ordered[1:] >> row_bits == ordered[:-1] >> row_bits)
    earlier, later = (ordered[alike + step] % (np.uint64(1) << row_bits) for step in (0, 1))
    is_new = np.ones(len(outcomes), bool)
    is_new[later[(outcomes[earlier] == outcomes[later]).all(axis=1)]] = False
    return is_new


def _automaton(levels: list[_Level], onward: list[Array], repeats: list[Array]) -> Array:
    """A path's history is its longest ending that begins a forbidden word (Aho and Corasick, 1975)."""
    begins = [np.zeros(len(levels[-1].contexts), bool)]
    for longer, has_repeat in zip(reversed(onward), reversed(repeats), strict=True):
        begins.insert(0, has_repeat | np.append(begins[0], False)[longer].any(axis=1))
    begins[0][:] = True

    history, count, rows = np.arange(len(begins[0])), len(begins[0]), []
    for length, level in enumerate(levels[1:], 1):
        history = np.where(begins[length], count + begins[length].cumsum() - 1, history[level.suffixes])
        count += begins[length].sum()
        rows.append(np.append(history, FORBIDDEN)[onward[length - 1][begins[length - 1]]])
    return np.concatenate(rows).astype(np.uint32)
