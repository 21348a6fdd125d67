"""Catalogue puzzles, and peers' levels, written out as a user's own files."""

from __future__ import annotations

import re
import textwrap

import fewest
from fewest._analysis.pieces import structure_of
from fewest._frontends.puzzle import Variant
from fewest._model.rule_question import RuleQuestion


def _question(name: str) -> RuleQuestion:
    question = fewest.load(name)._pose(None, None, Variant())
    assert isinstance(question, RuleQuestion)
    return question


def sources(name: str) -> dict[str, list[int]]:
    """For each move of a one-orbit puzzle, the site that each site takes from, counting from 0."""
    rules = _question(name).rules
    taken = {rule.name: {carry.site: carry.source for carry in rule.carries} for rule in rules.rules}
    return {
        move: [take.get(site, site) for site in range(len(rules.domains))] for move, take in taken.items()
    }


def as_toml(name: str) -> str:
    lines = []
    for number, source in enumerate(sources(name).values()):
        cycles, left = [], [site for site, origin in enumerate(source) if site != origin]
        while left:
            cycle = [left[0]]
            while source.index(cycle[-1]) != cycle[0]:
                cycle.append(source.index(cycle[-1]))
            cycles.append([site + 1 for site in cycle])
            left = [site for site in left if site not in cycle]
        lines.append(f"move{number} = {{ cycles = {cycles} }}")
    goal = " ".join(str(site + 1) for site in range(len(source)))
    return "\n".join([f'goal = "{goal}"', "[board]", f"sites = {len(source)}", "[moves]", *lines, ""])


def as_tws(name: str, moves: list[str]) -> str:
    """Only these moves: the format adds their powers itself."""
    question = _question(name)
    structure, solved = structure_of(question.rules), question.goal_state
    assert solved is not None
    (orbit,) = structure.orbits
    size = len(orbit.sites)
    lines = [f"Set P {size} {orbit.twists}", "Solved", "P", " ".join(map(str, range(1, size + 1))), "End"]
    for number, rule in enumerate(rule for rule in question.rules.rules if rule.name in moves):
        source, after = sources(name)[rule.name], rule.apply(solved)
        twists = [structure.twist(site, after[source.index(site)]) for site in range(size)]
        permutation = " ".join(str(site + 1) for site in source)
        lines += [f"Move {chr(ord('A') + number)}", "P", permutation, " ".join(map(str, twists)), "End"]
    return "\n".join([*lines, ""])


def atomix_as_toml(level: str) -> str:
    """From a KAtomic level. The goal lists each place where the molecule fits."""
    rows, molecule = (re.findall(rf"^{key}_\d+=(.*)", level, re.MULTILINE) for key in ("feld", "mole"))
    cells = {(down, right): cell for down, row in enumerate(rows) for right, cell in enumerate(row)}
    inside = {place for place, cell in cells.items() if cell not in ".#"}
    while (
        grown := inside | {near for place in inside for near in _beside(place) if cells[near] != "#"}
    ) != inside:
        inside = grown

    def drawn(contents: dict[tuple[int, int], str]) -> str:
        walled = [contents.get(place, ".") if place in inside else "#" for place in cells]
        return "/".join(textwrap.wrap("".join(walled), len(rows[0])))

    atoms = {
        (down, right): atom
        for down, row in enumerate(molecule)
        for right, atom in enumerate(row)
        if atom != "."
    }
    placings = [
        {(top + down, left + right): atom for (down, right), atom in atoms.items()} for top, left in cells
    ]
    goals = [drawn(placing) for placing in placings if placing.keys() <= inside]
    rules = '[board]\ngrid = "auto"\n[moves]\nslide = "$a!. . ... !. -> . ... $a !."\n'
    return f'start = "{drawn(cells)}"\ngoal = {goals}\n{rules}'


def _beside(place: tuple[int, int]) -> list[tuple[int, int]]:
    down, right = place
    return [(down - 1, right), (down + 1, right), (down, right - 1), (down, right + 1)]
