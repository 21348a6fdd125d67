"""The provably fewest moves for a puzzle or any other implicit state space."""

from ._model.builder import Builder
from ._model.errors import FewestError

__version__ = "1.0.0"
__all__ = ["Builder", "FewestError"]
