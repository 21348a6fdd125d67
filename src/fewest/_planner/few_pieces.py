"""A task seen as a few pieces on a background: its spaces, without the cells where a piece would be dead."""

from __future__ import annotations

from .._analysis.narrowing import is_within
from .._heuristics.heuristic import HeuristicTask
from .._heuristics.piece_distances import PieceDistances, piece_distances
from .._model.goal import Goal
from .._runtime.run import Run
from .._successors.cells import CellSpace
from .._successors.space import Space
from .._successors.task import Task


class FewPiecesView:
    def __init__(self, task: Task, run: Run, *, takes_any: bool) -> None:
        self._task, self._takes_any = task, takes_any
        distances = _distances(task, run) if task.walks or task.roles.is_sparse else None
        domains = task.relaxation.rules.domains
        live = domains if distances is None else distances.live_domains(domains)
        # A start that is dead must still be packed, for its heuristic to say so.
        self._live = live if is_within(task.start, live) else domains
        self.space = task.piece_space(self._live, takes_any=takes_any)
        self.heuristic_task = HeuristicTask(
            task.relaxation,
            task.goal,
            task.start,
            cells=self.space.cells,
            distances=distances,
            game=task.game,
        )

    def symmetric_space(self) -> CellSpace | None:
        """None unless there are macro moves, and some symmetry keeps the goal and the start's pieces."""
        task = self._task
        if task.walks is None or task.goal.has_clauses or len(symmetries := task.goal_symmetries()) < 2:
            return None
        if any(sorted(each.apply(task.start)) != sorted(task.start) for each in symmetries):
            return None  # a heuristic may hold only for the start's symbols
        space = task.piece_space(self._live, takes_any=self._takes_any, symmetries=symmetries)
        return space if space.group_order > 1 else None

    def layered_space(self, of_macro_moves: CellSpace) -> Space | None:
        """One in which every move costs 1: the same, or else that of the real moves."""
        task = self._task
        if task.walks is None or task.goal.has_clauses:
            return None
        if task.relaxation.rules.has_costs:
            return of_macro_moves if of_macro_moves.goes_backward else None
        fixing = (Goal((task.start,)), task.goal) if of_macro_moves.group_order > 1 else ()
        return task.rule_space(fixing, self._live)


def _distances(task: Task, run: Run) -> PieceDistances | None:
    """Of the pieces; or, if the goal leaves those free, of the mover."""
    relaxation, roles = task.relaxation, task.roles
    distances = piece_distances(relaxation, roles, task.goal, task.start, run)
    if distances is not None or (mover := roles.mover) is None:
        return distances
    atoms = tuple((site, mover) for site, domain in enumerate(relaxation.rules.domains) if mover in domain)
    return piece_distances(relaxation, roles._replace(mover=None, atoms=atoms), task.goal, task.start, run)
