"""Getting a function's search compiled, and what happens if it cannot be.

With "auto", a plain search has the first go, and goes on while LLVM works. It is kept until a compiled search
has ended, so whatever goes wrong with that one, the plain one takes up where it was.
"""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from .._model.errors import FailureError, FewestError, InputError, why_stopped
from .._model.function_question import Functions
from .._runtime import thresholds
from .._runtime.budget import POLL_SECONDS, OutOfMemoryError
from .._runtime.pausing import Pausable
from .._runtime.run import Run
from .context import Context, of_functions
from .tiering import NoNeedError, PlainTier

if TYPE_CHECKING:
    from .._pycompile.compilation import Compilation, Plan, Request
    from .._pycompile.program import CompiledProgram
    from .._pycompile.refusal import BailOutError

T = TypeVar("T")
BYTES_PER_CONSTANT = 48  # for each item, in each of its columns
FEW_ITEMS = 1000
COMPILER_BYTES = 200 << 20  # LLVM's process, NumPy and the kernels


class NotCompiledError(FewestError):
    """With the reason."""


class Tiers(NamedTuple, Generic[T]):
    """Two ways to one result."""

    plain: Pausable[T]
    seen: Callable[[], list[Any]]  # the states that the plain way has met
    request: Callable[[], Request]
    compiled: Callable[[CompiledProgram], T]


class Compiling(Generic[T]):
    def __init__(self, functions: Functions, tiers: Tiers[T], run: Run) -> None:
        self._tiers, self._run, self._plain = (
            tiers,
            run,
            PlainTier(tiers.plain, functions.neighbors, run.progress),
        )
        self._is_auto = functions.compiled == "auto"
        self._history = of_functions(functions)
        self._tiering = self._history.tiering

    def result(self) -> T:
        history, progress = self._history, self._run.progress
        try:
            if self._is_auto:
                progress.reason = history.reason
                self._tiering.wait_for_a_try(self._plain)
            progress.reason = history.reason = None
            return self._by_machine_code()
        except NotCompiledError as reason:
            progress.reason = history.reason = str(reason)
            if not self._is_auto:
                import_module("logging").getLogger("fewest").warning(
                    f"the search goes on in plain Python: {reason}"
                )
        except NoNeedError:
            return self._plain.result
        self._tiering.back_off()
        return self._plain.finish()

    def _by_machine_code(self) -> T:
        from .._pycompile.compilation import Compilation
        from .._pycompile.refusal import BailOutError, RefusalError

        request = self._tiers.request()
        compilation = self._history.compilation = self._history.compilation or Compilation()
        try:
            while True:
                try:
                    return self._searched(self._assembled(compilation, request))
                except BailOutError as bail_out:
                    if not compilation.makes_room_for(request, self._around(bail_out, request), self._spend):
                        raise NotCompiledError(str(bail_out)) from None
        except RefusalError as refusal:
            if self._is_auto or refusal.is_no_fault:
                raise NotCompiledError(str(refusal)) from None
            cause = f"{refusal.cause}, or leave out compiled=True"
            raise InputError(cause, file=refusal.file, line=refusal.line) from None

    def _searched(self, plan: Plan) -> T:
        from .._pycompile.compilation import refusing
        from .._pycompile.program import CompiledProgram

        with refusing(plan.request.function("moves")):
            program = CompiledProgram(plan)
        Context.lasting.has_paid_for_compiler = Context.lasting.has_paid_for_kernels = True
        # Python has the better algorithm for some things, such as sorting a long list.
        if self._is_auto and program.loop_turns() > max(thresholds.MANY_TURNS, self._plain.expansion_price):
            raise NotCompiledError("compiled, the function is no quicker")
        try:
            return self._tiers.compiled(program)
        except (OutOfMemoryError, MemoryError) as error:
            if self._is_auto:  # the plain search alone may fit
                raise NotCompiledError(f"beside the plain search, {why_stopped(error)}") from None
            raise

    def _around(self, bail_out: BailOutError, request: Request) -> list[Any]:
        """The states that the entry had to pack. If Python fails there, a plain search may do without."""
        if bail_out.role != "moves" and bail_out.role != "predecessors":
            return [bail_out.state] if bail_out.role else []
        try:
            steps = request.question.steps_by(request.function(bail_out.role), bail_out.state)
            return [step.state for step in steps]
        except Exception:
            return []

    def _assembled(self, compilation: Compilation, request: Request) -> Plan:
        from .._pycompile import assembly

        waiting = set[assembly.Assembly]()
        try:
            early = assembly.Assembly() if assembly.is_first() and not self._is_auto else None
            waiting.update([early] if early else [])
            plan = compilation.plan(request, self._tiers.seen, self._spend)
            self._spend(0)
            texts = [draft.text for draft in plan.drafts.values() if not draft.address]
            lines = sum(text.count("\n") for text in texts)
            if self._is_auto and texts:
                self._tiering.wait_for_llvm(self._plain, lines)
                if not self._run.budget.has_room(COMPILER_BYTES):
                    raise NotCompiledError("the memory budget leaves no room for the compiler")
            waiting = assembly.assemblies_for(texts, early)
            if self._is_auto and texts:
                self._tiering.search_beside_llvm(self._plain, lines)
            self._wait(lambda seconds: all(each.ends_within(seconds) for each in waiting))
        except NoNeedError:
            raise  # LLVM goes on, for the next search
        except BaseException as error:
            for each in waiting:
                each.stop()
            if isinstance(error, OSError | FailureError):
                raise NotCompiledError(str(error)) from None
            raise
        for draft in plan.drafts.values():
            draft.address = draft.address or assembly.address_of(draft.text)
        return plan

    def _wait(self, ends_within: Callable[[float], bool]) -> None:
        for module in "fewest._pycompile.program", "fewest._native.toolchain.llvm":
            import_module(module)  # NumPy and the linker load while the other process works
        while not ends_within(POLL_SECONDS):
            self._run.budget.check()

    def _spend(self, items: int) -> None:
        """The translator calls this often, and before it goes through so many items of a constant."""
        self._run.budget.check()
        if items > FEW_ITEMS and not self._run.budget.has_room(BYTES_PER_CONSTANT * items):
            raise NotCompiledError("the memory budget leaves no room for its constants")
        if self._is_auto:
            self._tiering.keep_share(self._plain, items)
