"""When a search stays in plain Python: while the kernels would not repay their loading, or cannot serve."""

from __future__ import annotations

import sys

from .._model.game import AnyRules
from .._runtime.run import Run
from .._spaces.plain import PlainSpace
from . import thresholds
from .options import Options


class PlainFirst:
    def __init__(self, options: Options, run: Run) -> None:
        self._method, self._budget = options.method, run.budget
        self._lacks_room_for_kernels = False

    @property
    def allowance(self) -> float:
        if self._method != "auto":
            return 0
        return thresholds.PLAIN_WORK_ONCE_LOADED if _kernels_are_loaded() else thresholds.PLAIN_WORK

    def goes_on(self, space: PlainSpace, next_expansions: int, allowance: float) -> bool:
        if space.work_after(next_expansions) < allowance or self._lacks_room_for_kernels:
            return True
        if not _kernels_are_loaded() and not self._budget.has_room(thresholds.ENGINE_BYTES):
            import logging

            logging.getLogger("fewest").warning("--memory leaves no room for the kernels, so this is slow")
            self._lacks_room_for_kernels = True
        return self._lacks_room_for_kernels


def _kernels_are_loaded() -> bool:
    return "fewest._kernels.jit" in sys.modules


def has_vast_costs(rules: AnyRules) -> bool:
    greatest = (
        thresholds.GREATEST_COST_BESIDE_FREE if rules.has_free_moves else thresholds.GREATEST_PACKED_COST
    )
    return any(rule.cost > greatest for rule in rules.move_rules)
