"""How the variables' values are read off packed states, however those are packed."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..._analysis.state_variables import Variable
from ..._encoding.packing import Packing
from ..._encoding.piece_list import PieceList
from ..._native.arrays import Array
from ..._native.partition_sums import Readers, read_variables

_NOTHING = (0, 0)  # is added to the first variable


def readers_for(variables: Sequence[Variable], packing: Packing | PieceList) -> Readers:
    """Each value begins as it is on a bare board, and each field then adds the difference that it makes."""
    background = packing.background if isinstance(packing, PieceList) else -1
    bare = tuple(min(domain) if len(domain) == 1 else background for domain in packing.domains)
    readers: dict[int, list[int]] = {}
    for number, variable in enumerate(variables):
        for site in variable.codes:
            readers.setdefault(site, []).append(number)

    def additions(site: int, symbol: int) -> list[tuple[int, int]]:
        codes = ((number, variables[number].code) for number in readers.get(site, ()))
        differences = ((number, code(site, symbol) - code(site, bare[site])) for number, code in codes)
        return [(number, difference) for number, difference in differences if difference]

    if isinstance(packing, PieceList):
        fields = packing.fields.fields
        by_field = [[additions(site, symbol) for site, symbol in packing.atoms.tolist()]] * len(fields)
    else:
        fields = packing.fields
        by_field = [[additions(site, each) for each in field.symbols] for site, field in enumerate(fields)]
    probes, entries, firsts = [], list[tuple[int, int]](), dict[tuple[int, int], int]()
    for field, by_code in zip(fields, by_field, strict=True):
        for layer in range(max(map(len, by_code))):
            if (id(by_code), layer) not in firsts:
                firsts[id(by_code), layer] = len(entries)
                entries += [each[layer] if layer < len(each) else _NOTHING for each in by_code]
            probes.append((field.word, field.shift, field.mask, firsts[id(by_code), layer]))
    return Readers(
        bare=np.array([variable.value(bare) for variable in variables], np.uint16),
        probes=np.array(probes, np.uint64).reshape(-1, 4),
        entries=np.array(entries, np.int64).reshape(-1, 2).astype(np.uint16),
    )


def values_in(states: Array, readers: Readers) -> Array:
    """[variable, state]"""
    values = np.empty((len(readers.bare), len(states)), np.uint16)
    read_variables(readers, states, values)
    return values
