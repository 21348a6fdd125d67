"""Runs the benchmarks whose peers are given, and prints the table in docs/benchmarks.md."""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
from pathlib import Path

from . import (
    contest,
    deep,
    deepest,
    disk,
    functions,
    games,
    maps,
    programs,
    release,
    scaling,
    specialists,
    start_up,
)
from .timing import HEADER, Bench

_PATHS = {
    "solitaire": "the Solitaire write-up's program",
    "alices_cube": "the Alice's Cube write-up's program",
    "programs": "a folder of NAME_fewest.py beside NAME_usual.py, with their inputs",
    "rush": "a program on fogleman/rush that prints how many positions its argument reaches",
    "sokoban": "the martin-t/sokoban-solver program",
    "microban": "David W. Skinner's Microban levels",
    "ricochet": "fogleman/Ricochet's C, as a shared library",
    "twsearch": "the twsearch program",
    "cayleypy": "a Python that has CayleyPy",
    "fifteen": "the LenKagamine/15puzzle program",
    "fifteen_database": "its databases/663-reg",
    "korf": "Korf's 100: on each line a number, 16 cells and the length",
    "scrambles": "cube scrambles, one a line",
    "cube_tws": "twsearch's 3x3x3 definition with whole-puzzle turns",
    "vcube": "Voltara/vcube's vc-optimal program",
    "deep_cubes": "on each line the fewest moves for a cube, and its scramble",
    "parsearch": "clausecker/24puzzle's parsearch program",
    "parsearch_split": "its catalogues/best-single.cat",
    "korf_24": "24-puzzles: on each line the length and 25 cells",
    "symmetric_tws": "twsearch's samples/symm folder",
    "release": "a checkout of an earlier release of fewest",
}
_BENCHMARKS = {
    contest.solitaire: ["solitaire"],
    contest.alices_cube: ["alices_cube"],
    start_up.start_up: [],
    functions.functions: [],
    functions.costs: [],
    programs.programs: ["programs"],
    programs.pairs: ["programs"],
    programs.tuples: [],
    functions.rush_hour: ["rush"],
    games.rays: [],
    games.consequences: [],
    specialists.sokoban: ["sokoban", "microban"],
    specialists.ricochet: ["ricochet"],
    specialists.pancakes: [],
    specialists.heavy_tiles: [],
    maps.maps: ["twsearch"],
    maps.cayleypy: ["cayleypy"],
    maps.growth: [],
    deep.fifteen: ["fifteen", "fifteen_database", "korf"],
    deep.cube: ["twsearch", "scrambles", "cube_tws"],
    deep.hanoi: [],
    deepest.deep_cubes: ["vcube", "deep_cubes", "cube_tws"],
    deepest.twenty_four: ["parsearch", "parsearch_split", "korf_24"],
    deepest.twisty: ["twsearch", "symmetric_tws"],
    scaling.scaling: [],
    disk.disk: [],
    release.release: ["release", "korf", "scrambles", "cube_tws"],
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    for name, meaning in _PATHS.items():
        parser.add_argument(f"--{name.replace('_', '-')}", metavar="PATH", type=os.path.abspath, help=meaning)
    parser.add_argument("--only", nargs="+", choices=[benchmark.__name__ for benchmark in _BENCHMARKS])
    given = vars(parser.parse_args())
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), given)
        bench.compile_kernels()
        print(HEADER)
        for benchmark, needs in _BENCHMARKS.items():
            if given["only"] and benchmark.__name__ not in given["only"]:
                continue
            if missing := [f"--{name.replace('_', '-')}" for name in needs if not given[name]]:
                print(f"skipped {benchmark.__name__}: it needs {' '.join(missing)}", file=sys.stderr)
                continue
            for row in benchmark(bench):
                print(row, flush=True)


main()
