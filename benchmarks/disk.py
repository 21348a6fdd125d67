"""A search on disk: against the same in memory, and on Dask."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from functools import partial

from .timing import FEWEST, Bench, Row, Run, expect, in_turns, memory

SEARCH = ["explore", "tiles:4x4", "--max-moves", 27, "--json"]
THREADS, DASK = ["--memory", "512M"], ["--memory", "2G", "--cluster", "local"]
_POSITIONS = 260_444_624  # OEIS A089484


def on_disk(bench: Bench, options: list[str]) -> Run:
    folder = bench.folder / "work"
    shutil.rmtree(folder, ignore_errors=True)
    return bench.once([*FEWEST, *SEARCH, "--work-dir", folder, *options])


def disk(bench: Bench) -> Iterator[Row]:
    in_memory, dask, whole = runs = in_turns(
        partial(bench.once, [*FEWEST, *SEARCH]),
        partial(on_disk, bench, DASK),
        partial(on_disk, bench, THREADS),
    )
    expect(
        {run.output for run in runs} == {whole.output} and whole.objects[0]["states"] == _POSITIONS,
        "the layers",
    )
    stored = sum(path.stat().st_size for path in (bench.folder / "work").rglob("*.shard")) / _POSITIONS
    notes = [
        memory(whole, in_memory),
        f"{stored:.2f} bytes a position on disk",
        f"on Dask: {dask.seconds:.2f} s",
    ]
    yield Row(
        "`explore tiles:4x4 --max-moves 27` on disk, 512M",
        whole,
        "fewest, in memory",
        in_memory,
        "; ".join(notes),
    )
