"""Hashed layers of states that may turn out to need more words."""

from __future__ import annotations

import numpy as np

from ..._successors.packed import TooNarrowError
from ..state_table import StateTable
from .hashed import HashedLayers


class WideningLayers(HashedLayers):
    def grow(self) -> None:
        """A layer that meets a wider state is begun again."""
        while True:
            try:
                return super().grow()
            except TooNarrowError:
                self._widen()

    def _widen(self) -> None:
        self.space.widen()
        words = self.space.words
        self._table, self._known = StateTable(words, self._run), None
        for depth, layer in enumerate(self._layers):
            self._run.budget.reserve(8 * words * self.sizes[depth])
            layer[:] = (np.pad(piece, ((0, 0), (0, words - piece.shape[1]))) for piece in layer)
            self._table.add(layer, depth)
