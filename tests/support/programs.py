"""A user's program from a few lines of text, for the tests of compiled functions."""

import textwrap

from oracles import random_functions

import fewest

HEAD = """
from collections import *
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from functools import cached_property, partial
from itertools import combinations
from typing import NamedTuple
import math, numpy as np, fewest
"""
# `rare(n)` is asked only far from the start, where no sample reaches, and opens the one way to the goal.
TAIL = """
def moves(n):
    if 0 <= n < 3000:
        yield n + 1
    if n == 2999 and rare(n):
        yield -1
"""


def program(text):
    return random_functions.defined(
        HEAD + textwrap.dedent(text) + TAIL, f"<{hash(text)}>", {"__name__": "own"}
    )


def solved(names, compiled):
    return fewest.solve(fewest.from_function(names["moves"], compiled=compiled), 0, -1)
