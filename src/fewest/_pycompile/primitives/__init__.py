"""The few operations that the library is built on. `library/core.py` names each, and says what it does."""

from collections.abc import Callable

from .. import operations, set_order
from ..values import Value
from . import collections, packing, questions, scalars


def named(name: str) -> Callable[..., Value | None]:
    modules = collections, packing, questions, scalars, operations, set_order
    primitive: Callable[..., Value | None] = next(vars(each)[name] for each in modules if name in vars(each))
    return primitive
