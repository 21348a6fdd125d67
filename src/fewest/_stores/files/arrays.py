"""Named arrays in a container, each as a run of blobs."""

from __future__ import annotations

from collections.abc import Iterator
from math import ceil, prod

import numpy as np

from ..._native.arrays import Array
from ..._runtime.threads import Threads
from .container import Reader, Writer

_BLOB_BYTES = 1 << 24
_CACHE_LINE = 64


def _pieces(array: Array) -> list[Array]:
    data = array.reshape(-1).view(np.uint8)
    return [data[first : first + _BLOB_BYTES] for first in range(0, len(data), _BLOB_BYTES)]


def write_arrays(writer: Writer, arrays: dict[str, Array], *, compress: bool) -> None:
    """Compressed arrays are for `read_arrays`. The others each follow a blob of padding, for `map_arrays`."""
    writer.about |= {"compressed": compress, "arrays": []}
    for name, array in arrays.items():
        array = np.ascontiguousarray(array, array.dtype.newbyteorder("<"))
        writer.about["arrays"].append([name, array.dtype.str, array.shape])
        if not compress:
            writer.align(_CACHE_LINE)
        for piece in _pieces(array):
            writer.add(_compressed(piece) if compress else piece.data)


def read_arrays(reader: Reader) -> dict[str, Array]:
    import zstandard

    arrays, numbers = {}, iter(range(len(reader)))
    for name, dtype, shape in _listed(reader):
        arrays[name] = np.empty(shape, dtype)
        for piece, number in zip(_pieces(arrays[name]), numbers, strict=False):
            piece[:] = np.frombuffer(zstandard.decompress(reader.blob(number)), np.uint8)
    return arrays


def map_arrays(reader: Reader, threads: Threads) -> dict[str, Array]:
    """Without a copy, so that processes share the memory."""
    threads.share(lambda number: reader.check(number, reader.mapped(number, number + 1)), range(len(reader)))
    arrays, stop = {}, 0
    for name, dtype, shape in _listed(reader):
        first = stop + 1
        stop = first + ceil(prod(shape) * dtype.itemsize / _BLOB_BYTES)
        arrays[name] = np.frombuffer(reader.mapped(first, stop), dtype).reshape(shape)
    return arrays


def _compressed(piece: Array) -> bytes:
    import zstandard

    return zstandard.compress(piece.data, level=1)


def _listed(reader: Reader) -> Iterator[tuple[str, np.dtype[np.integer], list[int]]]:
    for name, dtype, shape in reader.about["arrays"]:
        if np.dtype(dtype).kind not in "iu":
            raise reader.damaged("it holds something other than whole numbers")
        yield name, np.dtype(dtype), shape
