"""Files of sorted, compressed states. A shard holds one part of a layer; a run has frames for all."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import zstandard

from ..._native import shards as kernels
from ..._native.arrays import Array
from .container import Reader, reading, writing

_KIND = "shard"


def _label(path: Path, search: str) -> str:
    """Ties a file to its search and its place, so that a misplaced one is not trusted."""
    return "/".join([search, *path.parts[-3:]])


def write_frames(path: Path, search: str, frames: Iterable[Array], positions: int = 0) -> None:
    """Each frame must be sorted. Repeats are dropped."""
    compressor = zstandard.ZstdCompressor(level=1)
    with writing(path, _KIND) as writer:
        writer.about = {"label": _label(path, search), "positions": positions, "counts": []}
        for states in frames:
            planes = np.empty((8 * states.shape[1], len(states)), np.uint8)
            count = kernels.to_planes(states, planes)
            writer.add(compressor.compress(planes[:, :count].tobytes()))
            writer.about["counts"].append(count)


def _check_label(reader: Reader, path: Path, search: str) -> None:
    if reader.about["label"] != _label(path, search):
        raise reader.damaged("it belongs to another search or another layer")


def read_frames(path: Path, search: str, words: int, first: int = 0, step: int = 1) -> Iterator[Array]:
    with reading(path, _KIND) as reader:
        _check_label(reader, path, search)
        decompressor = zstandard.ZstdDecompressor()
        for number in range(first, len(reader), step):
            states = np.empty((reader.about["counts"][number], words), np.uint64)
            planes = np.frombuffer(decompressor.decompress(reader.blob(number)), np.uint8)
            kernels.from_planes(planes.reshape(8 * words, len(states)), states)
            yield states


def verify(path: Path, search: str) -> tuple[int, int]:
    """Check every byte, and return the numbers of states and of the positions they stand for."""
    with reading(path, _KIND) as reader:
        _check_label(reader, path, search)
        for number in range(len(reader)):
            reader.blob(number)
        return sum(reader.about["counts"]), reader.about["positions"]
