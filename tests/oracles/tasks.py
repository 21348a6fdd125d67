"""The task behind an oracle's case, and the heuristics of one kind for it."""

from fewest._frontends.puzzle import Variant
from fewest._heuristics import kinds
from fewest._heuristics.heuristic import HeuristicTask
from fewest._planner.context import task_of
from fewest._runtime.run import Run


def prepared(cases):
    """The task of the first case, with rules that hold every case's start."""
    question = cases[0].puzzle._pose(None, None, Variant())
    return task_of(question, [question.read(case.start) for case in cases])


def packed(task, states):
    return task.packed_space().pack(map(task.question.read, states))


def for_heuristics(task):
    cells = task.game and task.packed_space().cells
    return HeuristicTask(task.relaxation, task.goal, task.start, task.edges, cells=cells, game=task.game)


def each_heuristic(kind, task):
    """With tables, one for each size."""
    if kind in kinds.WITH_TABLES:
        made = [candidate.build(Run.within()) for candidate in kind(task, float("inf"))]
    else:
        made = [kind(task)]
    return [heuristic for heuristic in made if heuristic is not None]
