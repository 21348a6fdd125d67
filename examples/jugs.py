"""Measure 4 litres with jugs of 3 and 5: fewest solve examples/jugs.py:puzzle"""

from collections.abc import Iterator

import fewest

SMALL, LARGE = 3, 5


def pours(jugs: tuple[int, int]) -> Iterator[fewest.Step]:
    small, large = jugs
    yield fewest.Step((SMALL, large), "fill-small")
    yield fewest.Step((small, LARGE), "fill-large")
    yield fewest.Step((0, large), "empty-small")
    yield fewest.Step((small, 0), "empty-large")
    poured = min(small, LARGE - large)
    yield fewest.Step((small - poured, large + poured), "small-into-large")
    poured = min(large, SMALL - small)
    yield fewest.Step((small + poured, large - poured), "large-into-small")


puzzle = fewest.from_function(pours, start=(0, 0), goal=lambda jugs: 4 in jugs)
