"""What the heuristics between pairs share: numbered atoms, and the pieces that each rule moves."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from .._analysis.analysis import Analysis
from .._analysis.piece_moves import Atom
from .._encoding.machine import probe_of
from .._encoding.program import Program, program_of
from .._native.heuristics import ENDS, MOST_ATOMS, Journeys, PairTerms, Projections, Strides
from .._native.moves import PROBE, Tallies

PairForm = Journeys | Projections
_NO_PROBES = np.zeros(0, PROBE)


def numbered_atoms(program: Program) -> dict[Atom, int]:
    """Site by site, in the order of their codes. Empty if no piece is counted, or the atoms are too many."""
    atoms = [(site, symbol) for site, field in enumerate(program.packing.fields) for symbol in field.symbols]
    is_usable = program.analysis.piece_moves.atoms and len(atoms) <= MOST_ATOMS
    return {atom: number for number, atom in enumerate(atoms)} if is_usable else {}


def pair_terms(program: Program, forms: Sequence[PairForm]) -> PairTerms:
    """The kernel reads one of each form. One that is not given is filled with zeros."""
    return _terms(program, forms) if forms else program.analysis.extension(_unbounded)


def _unbounded(analysis: Analysis) -> PairTerms:
    return _terms(program_of(analysis), ())


def _terms(program: Program, forms: Sequence[PairForm]) -> PairTerms:
    assert program.backward is not None
    moves = program.analysis.piece_moves
    numbers = numbered_atoms(program) if forms else {}
    counted = {atom: numbers[atom] for atom in moves.atoms} if forms else {}
    together = moves.together if forms else 1
    atoms = max(1, len(numbers))
    no_journeys = Journeys(_NO_PROBES, np.zeros(atoms, np.int32), np.zeros((2, 0, 0), np.int32))
    no_projections = Projections(
        weights=np.zeros(atoms, np.int64),
        sums=Tallies(_NO_PROBES, np.zeros((1, 0), np.int64)),
        counts=np.zeros(0, np.int64),
        places=np.zeros((2, 1), np.uint16),
        distances=np.zeros((2, 2, 1, 1), np.uint8),
    )
    return PairTerms(
        together=together,
        forward=_strides(program, counted, together),
        backward=_strides(program.backward, counted, together),
        journeys=next((form for form in forms if isinstance(form, Journeys)), no_journeys),
        projections=next((form for form in forms if isinstance(form, Projections)), no_projections),
    )


def _strides(program: Program, counted: dict[Atom, int], together: int) -> Strides:
    probes, ends = np.zeros((len(program.rules.rules), together), PROBE), [(0, 0)]
    flows = program.analysis.structure.flows if counted else ()
    for number, (rule, flow) in enumerate(zip(program.rules.rules, flows, strict=False)):
        pieces = 0
        for move in flow.moves:
            field = program.packing.fields[move.source]
            by_symbol = {
                symbol: (counted[move.source, symbol], counted[move.site, move.image(symbol)])
                for symbol in dict(rule.guard).get(move.source, field.symbols)
                if (move.source, symbol) in counted
            }
            if by_symbol:
                probes[number, pieces], pieces = probe_of(field, len(ends)), pieces + 1
                ends += [by_symbol.get(symbol, (0, 0)) for symbol in field.symbols]
    return Strides(probes, np.array(ends, ENDS))
