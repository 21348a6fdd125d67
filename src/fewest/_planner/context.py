"""What earlier questions learned. It saves work and bears on the choice of method, never on an answer.

for the thread   the analyses of its last few sets of rules, with all that hangs on them; what was compiled
for one call     one set of heuristics with their tables, and one whole space of distances
"""

from __future__ import annotations

import threading
from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from .._analysis.analysis import Analysis
from .._analysis.games import GameAnalysis, as_game
from .._model.function_question import Functions
from .._model.game import AnyRules
from .._model.levels import OpenGame
from .._model.question import Question
from .._model.rule_question import RuleQuestion
from .._model.rules import Rules
from .._runtime import thresholds
from .._successors.task import Task
from .tiering import Tiering

if TYPE_CHECKING:
    from .._pycompile.compilation import Compilation
    from .._search.small_levels import LevelSearch
    from .._stores.layers.layers import Layers
    from .._stores.level_arrays import CompiledGame
    from .heuristics import HeuristicPool


@dataclass
class OfRules:
    analysis: Analysis | GameAnalysis
    questions: int = 0  # that had a search of their own
    work: float = 0  # of those


@dataclass
class OfFunctions:
    tiering: Tiering
    compilation: Compilation | None = None
    reason: str | None = None  # why the last search stayed plain


class _Lasting(threading.local):
    """Each thread has its own, so that no other changes its course or the layout of its states."""

    def __init__(self) -> None:
        self.of_rules = lru_cache(maxsize=thresholds.REMEMBERED_RULES)(_first_of_rules)
        self.of_functions: WeakKeyDictionary[Functions, OfFunctions] = WeakKeyDictionary()
        self.of_games: WeakKeyDictionary[OpenGame, CompiledGame] = WeakKeyDictionary()
        self.level_search: LevelSearch | None = None
        self.levels: WeakKeyDictionary[Any, Counter[Hashable]] = WeakKeyDictionary()  # counts, by puzzle
        self.explained_levels = 0
        self.has_paid_for_kernels = self.has_paid_for_compiler = False


def _first_of_rules(rules: AnyRules) -> OfRules:
    return OfRules(Analysis(rules) if isinstance(rules, Rules) else GameAnalysis(rules))


class Context:
    lasting = _Lasting()

    def __init__(self) -> None:
        self.heuristics: HeuristicPool | None = None  # of the last large search
        self.distances: tuple[Hashable, Layers] | None = None  # a goal, and the layers back from it
        self.questions_ahead = 1.0  # about how many questions a table that is built now will serve

    @classmethod
    def forget(cls) -> None:
        cls.lasting = _Lasting()


def analysis_of(rules: AnyRules) -> Analysis | GameAnalysis:
    return Context.lasting.of_rules(rules).analysis


def of_functions(functions: Functions) -> OfFunctions:
    lasting = Context.lasting
    return lasting.of_functions.setdefault(functions, OfFunctions(Tiering(lasting.has_paid_for_compiler)))


def relaxation_of(rules: AnyRules) -> Analysis:
    analysis = analysis_of(rules)
    return analysis if isinstance(analysis, Analysis) else analysis.relaxation


def exact_analysis(question: RuleQuestion, most_rules: int) -> Analysis | None:
    """None unless plain rules can state the question. A game may be written out as so many."""
    if question.goal is not None and question.goal.has_clauses:
        return None
    if isinstance(analysis := analysis_of(question.rules), Analysis):
        return analysis
    return analysis.exact if analysis.has_only_rays and analysis.is_written_in(most_rules) else None


def task_of(question: Question, starts: Iterable[Any] | None = None) -> Task:
    """Narrows rules to what `starts` reach: by default the question's own, and if empty not at all."""
    if not isinstance(question, RuleQuestion):
        return Task(question, None)
    starts = [question.start] if starts is None else list(starts)
    whole = exact_analysis(question, thresholds.MOST_RAYS_WRITTEN_OUT) or as_game(analysis_of(question.rules))
    return Task(question, whole.narrowed(starts) if starts else whole)
