"""Gaussian elimination modulo any number, in the echelon form of Howell (1986).

A vector is one integer, so that a sum of two takes a few operations however long they are:

    | 0 last entry | ... | 0 entry 1 | 0 entry 0 |      the spare bit takes a carry. Modulo 2 there is none

Its *lead* is its last entry that is not 0.
"""

from __future__ import annotations

from collections.abc import Mapping

from .._model.checkpoints import CHECK


class Span:
    """All sums of the vectors that were added. Each is, in just one way, a sum of multiples of the rows."""

    def __init__(self, length: int, modulus: int) -> None:
        self.modulus, self._bits = modulus, (modulus - 1).bit_length() + (modulus > 2) or 1
        self._ones = ((1 << self._bits * length) - 1) // ((1 << self._bits) - 1)
        self._to_carry = self._ones * ((1 << self._bits - 1) - modulus)
        self.rows: dict[int, int] = {}  # by the place of the lead, which divides the modulus

    def vector(self, entries: Mapping[int, int]) -> int:
        return sum(entry % self.modulus << self._bits * place for place, entry in entries.items())

    def entries(self, vector: int) -> dict[int, int]:
        """Those that are not 0, from the lead down."""
        found = {}
        while vector:
            place, found[place] = self.lead(vector)
            vector ^= found[place] << self._bits * place
        return found

    def lead(self, vector: int) -> tuple[int, int]:
        """Its place and its entry."""
        place = (vector.bit_length() - 1) // self._bits
        return place, vector >> self._bits * place

    def add(self, vector: int) -> None:
        CHECK.get()()
        while vector:
            place, entry = self.lead(vector)
            row = self.rows.get(place, 0)
            pivot = row >> self._bits * place or self.modulus
            if entry % pivot == 0:
                vector = self._plus(vector, row, -entry // pivot)
                continue
            # Euclid's step. It can be undone, so the two new vectors have the same span as the old.
            divisor, of_entry, of_pivot = _bezout(entry, pivot)
            self.rows[place] = self._plus(self._plus(0, vector, of_entry), row, of_pivot)
            vector = self._plus(self._plus(0, vector, pivot // divisor), row, -entry // divisor)

    def remainder(self, vector: int, *, keeps_lead: bool = False) -> int:
        """What is left when the rows have taken all that they can from each entry."""
        below = self.lead(vector)[0] if keeps_lead else vector.bit_length()
        while lower := vector & (1 << self._bits * below) - 1:
            below, entry = self.lead(lower)
            if row := self.rows.get(below):
                vector = self._plus(vector, row, -(entry // self.lead(row)[1]))
        return vector

    def _plus(self, vector: int, other: int, times: int) -> int:
        times %= self.modulus
        if self.modulus == 2:
            return vector ^ other if times else vector
        while times:
            vector = self._sum(vector, other) if times & 1 else vector
            times >>= 1
            other = self._sum(other, other) if times else 0
        return vector

    def _sum(self, one: int, other: int) -> int:
        whole = one + other
        too_large = (whole + self._to_carry) >> (self._bits - 1) & self._ones
        return whole - too_large * self.modulus


def _bezout(one: int, other: int) -> tuple[int, int, int]:
    """Their greatest common divisor, and how many of each add up to it."""
    this, following = (one, 1, 0), (other, 0, 1)
    while following[0]:
        times = this[0] // following[0]
        rest = this[0] - times * following[0], this[1] - times * following[1], this[2] - times * following[2]
        this, following = following, rest
    return this
