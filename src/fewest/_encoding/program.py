"""One set of rules as the kernels need them. Each part is compiled once, on demand."""

from __future__ import annotations

from functools import cached_property, lru_cache, partial

import numpy as np

from .._analysis.analysis import Analysis
from .._analysis.redundancy import ordered_successors
from .._model.question import weight
from .._native.arrays import Array
from .._native.jit import fixed
from .._native.moves import Machine
from .machine import as_blocks, compile_goal, compile_machine
from .packing import Packing


def program_of(analysis: Analysis) -> Program:
    return analysis.extension(Program)


class Program:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.rules = analysis, analysis.rules
        self.packing = Packing(self.rules.domains)
        self.goal_test = lru_cache(maxsize=8)(partial(compile_goal, packing=self.packing))

    @cached_property
    def machine(self) -> Machine:
        return compile_machine(self.rules, self.packing)

    @cached_property
    def fixed_machine(self) -> Machine:
        return fixed(self.machine)

    @property
    def backward(self) -> Program | None:
        return None if self.analysis.backward is None else program_of(self.analysis.backward)

    @cached_property
    def costs(self) -> Array:
        return np.array([rule.cost for rule in self.rules.rules], np.int64)

    @cached_property
    def weights(self) -> Array:
        """The costs as a search adds them up."""
        return np.array([weight(rule.cost, self.rules.has_free_moves) for rule in self.rules.rules], np.int64)

    @cached_property
    def successors(self) -> Array:
        """[rule] -> a bit for each rule worth trying after it. The last row has them all."""
        return self.by_rule(self.analysis.useful_successors)

    @cached_property
    def ordered_successors(self) -> Array:
        """The same, but far quicker to work out: it only keeps independent rules in order."""
        return self.by_rule(ordered_successors(self.rules))

    def by_rule(self, masks: list[int]) -> Array:
        blocks = len(self.machine.guards.everything)
        return as_blocks([*masks, (1 << len(self.rules.rules)) - 1], blocks).reshape(len(masks) + 1, blocks)
