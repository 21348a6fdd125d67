"""States as lists of their pieces, for a large board that is mostly floor.

    | first piece | second piece | ... | none | none |        in order of site; each field names an atom

Atoms are numbered so that rows sort as their states do. At the first site where two states differ, a piece
that sorts before the background makes its state less the earlier it stands, and any other makes it greater.
"""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from .._model.guards import State
from .._model.rules import Domains
from .._native.arrays import Array
from .._runtime import thresholds
from .packing import Packing

_MOST_CODES = 60_000  # a field's symbols are 16 bits


def piece_atoms(domains: Domains, background: int) -> list[tuple[int, int]]:
    sites = [(site, domain) for site, domain in enumerate(domains) if len(domain) > 1]
    return [(site, symbol) for site, domain in sites for symbol in sorted(domain) if symbol != background]


class PieceList:
    def __init__(self, domains: Domains, background: int, most_pieces: int) -> None:
        self.domains, self.background = domains, background
        atoms = piece_atoms(domains, background)
        lesser = [atom for atom in atoms if atom[1] < background]
        greater = sorted((atom for atom in atoms if atom[1] > background), key=lambda atom: -atom[0])
        self.none = len(lesser)
        #: [code] -> (site, symbol). No piece is the background, on a site past the last.
        self.atoms = np.array([*lesser, (len(domains), background), *greater])
        self.fields = Packing((frozenset(range(len(self.atoms))),) * most_pieces)
        self.words = self.fields.words

        self._bare = np.array([min(each) if len(each) == 1 else background for each in domains], np.uint16)
        self._codes = np.zeros((len(domains) + 1, int(self.atoms[:, 1].max()) + 1), np.uint16)
        self._codes[self.atoms[:, 0], self.atoms[:, 1]] = np.arange(len(self.atoms))

    def has_room_for(self, state: State) -> bool:
        return int((self._bare != state).sum()) <= len(self.fields.fields)

    def pack(self, states: Iterable[State]) -> Array:
        symbols = np.array(list(states), np.uint16).reshape(-1, len(self.domains))
        rows, sites = np.nonzero(symbols != self._bare)
        slots = np.arange(len(rows)) - np.searchsorted(rows, rows)
        codes = np.full((len(symbols), len(self.fields.fields)), self.none, np.uint16)
        codes[rows, slots] = self._codes[sites, symbols[rows, sites]]
        return self.fields.pack_array(codes)

    def unpack(self, packed: Array) -> list[State]:
        return list(map(tuple, self.unpack_array(packed).tolist()))

    def unpack_array(self, packed: Array) -> Array:
        atoms = self.atoms[self.fields.unpack_array(packed)]
        symbols = np.tile(np.append(self._bare, np.uint16(0)), (len(packed), 1))
        symbols[np.arange(len(packed))[:, None], atoms[..., 0]] = atoms[..., 1]
        return symbols[:, :-1]


def shorter_packing(by_site: Packing, background: int, most_pieces: int) -> Packing | PieceList:
    """A list must take no more words, and have far fewer fields, since each move sorts them."""
    sites = sum(field.bits > 0 for field in by_site.fields)
    if (
        thresholds.SITES_PER_PIECE * most_pieces > sites
        or len(piece_atoms(by_site.domains, background)) > _MOST_CODES
    ):
        return by_site
    listed = PieceList(by_site.domains, background, most_pieces)
    return listed if listed.words <= by_site.words else by_site
