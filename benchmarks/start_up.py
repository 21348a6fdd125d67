"""Small questions, where starting is most of the work. The unit is the time of `python -c "import numpy"`."""

from __future__ import annotations

import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .contest import sample_with_no_cache
from .timing import FEWEST, Bench, Row, Run, expect, in_turns

_KORF_12, _BLANK_FIRST = "14 1 9 6 4 8 12 5 7 2 3 0 10 11 13 15", " ".join(map(str, range(16)))
_QUESTIONS = {
    "`explore pancake:9`": (["explore", "pancake:9"], "362,880 positions"),
    "the classic Klotski": (["solve", "klotski", "ABBC/ABBC/DEEF/DGHF/I..J"], "solved in 81 moves"),
    "`tiles:4x4` by IDA*, 45 moves": (
        ["solve", "tiles:4x4", _KORF_12, "--goal", _BLANK_FIRST, "--method", "heuristic"],
        "solved in 45 moves",
    ),
    "`peg:english --any`": (["solve", "peg:english", "--any"], "solved in 31 moves"),
    "19 by 19 Lights Out, all lit": (["solve", "lights-out:19x19", "1" * 19**2], "solved in 141 moves"),
    "100 by 100 Lights Out, all lit": (
        ["solve", "lights-out:100x100", "1" * 100**2],
        "solved in 5,320 moves",
    ),
}


def _first_run(bench: Bench, arguments: list[str]) -> Run:
    with tempfile.TemporaryDirectory() as empty:
        return bench.once([*FEWEST, *arguments], cache=Path(empty))


def start_up(bench: Bench) -> Iterator[Row]:
    unit = partial(bench.once, [sys.executable, "-c", "import numpy"])
    for name, (arguments, answer) in _QUESTIONS.items():
        bench.cold(*arguments)
        numpy, later, first = in_turns(
            unit, partial(bench.cold, *arguments), partial(_first_run, bench, arguments)
        )
        expect(answer in later.output and first.output == later.output, name)
        extra = (first.seconds - later.seconds) / numpy.seconds
        note = f"{later.seconds / numpy.seconds:.1f} units; {extra:.1f} more with an empty cache"
        yield Row(name, later, "`import numpy`", numpy, note)

    numpy, sample = in_turns(unit, partial(sample_with_no_cache, bench))
    expect(sample.output == "YES\n", "the Solitaire sample")
    note = f"{sample.seconds / numpy.seconds:.1f} units; a path for this contest's input only"
    yield Row("`judge solitaire` on the sample, empty cache", sample, "`import numpy`", numpy, note)
