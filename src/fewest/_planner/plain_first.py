"""When a search stays in plain Python: while the kernels would not repay their loading, or have no room."""

from __future__ import annotations

from .._runtime import thresholds
from .._runtime.run import Run
from .._search.options import Options
from .context import Context


class PlainFirst:
    def __init__(self, options: Options, run: Run) -> None:
        self._method, self._run = options.method, run
        self._lacks_room_for_kernels = False

    @property
    def allowance(self) -> float:
        """In work, for one question."""
        if self._method != "auto":
            return 0
        is_paid = Context.lasting.has_paid_for_kernels
        return thresholds.PLAIN_WORK_ONCE_LOADED if is_paid else thresholds.PLAIN_WORK

    def goes_on(self, next_work: float, allowance: float) -> bool:
        if self._run.progress.work + next_work < allowance or self._lacks_room_for_kernels:
            return True
        if not Context.lasting.has_paid_for_kernels and not self._run.budget.has_room(
            thresholds.KERNELS_BYTES
        ):
            import logging

            logging.getLogger("fewest").warning("--memory leaves no room for the kernels, so this is slow")
            self._lacks_room_for_kernels = True
        return self._lacks_room_for_kernels
