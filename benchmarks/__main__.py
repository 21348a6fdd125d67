"""Runs the benchmarks whose peers are given, and prints the rows of docs/benchmarks.md."""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
from pathlib import Path

from . import (
    contest,
    disk,
    functions,
    games,
    levels,
    maps,
    planning,
    playing,
    programs,
    puzzlescript,
    release,
    scaling,
    sokoban,
    specialists,
    start_up,
    tiles,
    twisty,
)
from .timing import HEADER, Bench

_PATHS = {
    "solitaire": "the Solitaire write-up's program",
    "alices_cube": "the Alice's Cube write-up's program",
    "programs": "a folder of NAME_fewest.py beside NAME_usual.py, with their inputs",
    "rush": "a program on fogleman/rush that prints how many positions its argument reaches",
    "sokoban": "the martin-t/sokoban-solver program",
    "sokoban_checkout": "a checkout of it, with its levels and solutions",
    "microban": "David W. Skinner's Microban levels",
    "boxoban": "a pack of Boxoban levels, each after a line with its title",
    "small_sokoban": "a program that anneals rooms: `generate BOXES SECONDS SEED` prints `; N moves` first",
    "ricochet": "fogleman/Ricochet's C, as a shared library",
    "twsearch": "the twsearch program",
    "psvn_hanoi": "PSVN's distSummary program, compiled for 12 discs on 4 pegs",
    "hanoi_psvn_file": "the PSVN file that it was compiled from",
    "pancakes": "eaburns/search's 50pancake_solver program",
    "peg": "the feschber/peg-solitaire program",
    "klotski": "a program on dnomd343/klotski that prints the fewest moves for each line of its input",
    "klotski_layouts": "a JSON list of objects, each with the `rows` of a Klotski board",
    "random_klotski": "Klotski boards, each at the end of a line",
    "atomixer": "the falk-hueffner/atomixer program, compiled for the level",
    "atomix_level": "that level",
    "atomixer_checkout": "a checkout of it, with its levels and their lengths",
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
    "puzzlescript": "a checkout of increpare/PuzzleScript",
    "puzzlescript_driver": "a Node script that plays it headless: `bfs GAME LEVEL SECONDS` prints JSON",
    "puzzlescript_lengths": "a JSON list of its demos' levels, with `length` and `states`, or `at_least`",
    "planning_tasks": "a JSON list of tasks, each with `domain`, `problem`, `kind` and `cost`",
    "planning_files": "a checkout of aibasel/downward-benchmarks",
    "planner_driver": "a script that runs a planner: `CONFIG DOMAIN PROBLEM SECONDS` prints JSON",
    "planner_python": "a Python that has up-fast-downward, to run that with",
    "planner_results": "a folder that keeps the planners' results on the sample, for a later run",
    "downward": "Fast Downward's fast-downward.py",
    "val": "the Validate program of KCL-Planning/VAL",
    "scorpion": "the folder of jendrikseipp/scorpion's programs",
    "release": "a checkout of an earlier release of fewest",
}
_BENCHMARKS = {
    contest.solitaire: ["solitaire"],
    contest.alices_cube: ["alices_cube"],
    tiles.fifteen: ["fifteen", "fifteen_database", "korf"],
    tiles.twenty_four: ["parsearch", "parsearch_split", "korf_24"],
    twisty.deep_cubes: ["vcube", "deep_cubes", "cube_tws"],
    twisty.twisty: ["twsearch", "symmetric_tws"],
    maps.maps: ["twsearch"],
    maps.hanoi: ["psvn_hanoi", "hanoi_psvn_file"],
    specialists.pancakes: ["pancakes"],
    specialists.lights_out: [],
    specialists.peg_solitaire: ["peg"],
    specialists.rush_hour: ["rush"],
    specialists.klotski: ["klotski", "klotski_layouts"],
    sokoban.sokoban: ["sokoban", "microban"],
    sokoban.microban: ["microban"],
    sokoban.boxxle: ["sokoban_checkout"],
    sokoban.original_sokoban: ["sokoban_checkout"],
    levels.boxoban: ["sokoban", "boxoban"],
    levels.random_klotski: ["klotski", "random_klotski"],
    levels.vexed_pack: ["release"],
    levels.longest_room: ["small_sokoban"],
    levels.longest_on_ice: [],
    specialists.ricochet: ["ricochet"],
    specialists.atomix: ["atomixer", "atomix_level"],
    specialists.atomix_levels: ["atomixer_checkout"],
    puzzlescript.puzzlescript: ["puzzlescript", "puzzlescript_driver", "puzzlescript_lengths"],
    puzzlescript.hard_puzzlescript: ["puzzlescript", "puzzlescript_driver", "puzzlescript_lengths"],
    planning.planning: ["planning_tasks", "planning_files", "planner_driver", "planner_python", "val"],
    planning.planning_sample: ["planning_files", "planner_driver", "planner_python", "val"],
    planning.blind_planning: ["planning_tasks", "planning_files", "downward", "planner_python", "val"],
    games.adventures: ["release"],
    playing.playing: ["microban"],
    games.consequences: [],
    functions.functions: [],
    functions.costs: [],
    programs.programs: ["programs"],
    programs.pairs: ["programs"],
    start_up.start_up: [],
    games.rays: [],
    tiles.heavy_tiles: [],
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
