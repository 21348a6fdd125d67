"""Every kind of heuristic. A search is steered by the greatest of those that suit its rules."""

from __future__ import annotations

from collections.abc import Callable

from .._encoding.program import Program
from .._model.guards import State
from .._runtime.run import Run
from .between_pairs import PairForm
from .classes.heuristic import class_tables
from .conflicts import conflict_tables
from .costed_patterns import costed_patterns
from .gaps import gap_heuristic
from .heuristic import Candidate, Heuristic, HeuristicTask
from .manhattan import manhattan_between_pairs, manhattan_distance
from .matching import matching_heuristic
from .partitioned.schedule import cost_partitioning
from .patterns.heuristic import pattern_databases
from .projections import projections_between_pairs

#: A class that suits all rules, or a function that gives None where its heuristic does not.
Maker = Callable[[HeuristicTask], Heuristic | None]
#: Gives a candidate for each size of table up to so many entries, the weakest first.
Builder = Callable[[HeuristicTask, float], list[Candidate]]
#: For questions that bring their own goals, most of which have the pieces of the state that is given.
PairMaker = Callable[[Program, State, Run], PairForm | None]

WITHOUT_TABLES: list[Maker] = [manhattan_distance, gap_heuristic, matching_heuristic]
WITH_TABLES: list[Builder] = [
    class_tables,
    pattern_databases,
    costed_patterns,
    cost_partitioning,
    conflict_tables,
]
BETWEEN_PAIRS: dict[str, PairMaker] = {
    "travel": manhattan_between_pairs,
    "projections": projections_between_pairs,
}
