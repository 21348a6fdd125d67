"""The input and output of two contest problems: Solitaire (HDU 1401) and Alice's Cube (HDU 3220).

Inputs run to tens of megabytes, so they are checked whole, and read token by token only to word an error.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations, islice
from typing import TYPE_CHECKING, Any

from .._model.errors import InputError, quoted
from .._model.notation.text import decode

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Array = NDArray[Any]

SIDE, PIECES, LAMPS = 8, 4, 16
_CASE_TOKENS = 4 * PIECES
_BLOCK = 10_000  # lines of output
_PIECE_BYTES = 1 << 16  # of input
_SPACE = b" \t\r\n\v\f,;"
_TOKEN = re.compile(rb"[^\s,;]+")
_FROM_ONE = bytes.maketrans(b"12345678", bytes(range(SIDE)))
_MARKED = bytes(ord(" " if byte in _SPACE else "x") for byte in range(256))


class _Tokens:
    """The words of an input. They are only counted until one is asked for that is not the first."""

    def __init__(self, data: bytes) -> None:
        self._data, self.joined = data, data.translate(None, _SPACE)
        self._count = (b" " + data.translate(_MARKED)).count(b" x")

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: int) -> bytes:
        first = _TOKEN.search(self._data) if index == 0 else None
        return first[0] if first else self._all[index]

    @cached_property
    def _all(self) -> list[bytes]:
        return _TOKEN.findall(self._data)


def _plain(data: bytes) -> bytes:
    return decode(data).encode()


def _tokens(data: bytes) -> Iterator[tuple[int, bytes]]:
    for number, line in enumerate(data.splitlines(), 1):
        yield from ((number, token) for token in _TOKEN.findall(line))


def _at_token(data: bytes, index: int, cause: str) -> InputError:
    return InputError(cause, line=next(islice(_tokens(data), index, None))[0])


def _count(token: bytes) -> int | None:
    return int(token) if token.isdigit() and len(token) < 19 else None


def _starts_with_a_count(data: bytes, tokens: _Tokens) -> bool:
    """Numbers are left over, and the first is either alone on its line or the number of cases."""
    cases, left_over = divmod(len(tokens), _CASE_TOKENS)
    if not left_over:
        return False
    first_line = data.lstrip()[:64].splitlines()[0]
    return len(first_line.split()) == 1 or (left_over == 1 and _count(tokens[0]) == cases)


def read_solitaire(data: bytes) -> bytes:
    """The cell, 0 to 63, of each piece: four for a case's start, then four for its goal."""
    data = _plain(data)
    tokens = _Tokens(data)
    skipped = 1 if _starts_with_a_count(data, tokens) else 0
    digits = tokens.joined[len(tokens[0]) if skipped else 0 :]
    if len(digits) != len(tokens) - skipped or digits.translate(None, b"12345678"):
        digits = b"".join(_coordinate(data, index, tokens[index]) for index in range(skipped, len(tokens)))
    cases, extra = divmod(len(digits), _CASE_TOKENS)
    if extra:
        raise _at_token(
            data, len(tokens) - 1, f"case {cases + 1} is cut short: it has {extra} of {_CASE_TOKENS} numbers"
        )
    if skipped and _count(tokens[0]) != cases:
        raise _at_token(
            data,
            0,
            f"the input announces {quoted(tokens[0].decode(errors='replace'))} cases, but holds {cases}",
        )

    # Big integers do the arithmetic on all bytes at once; no byte ever carries into the next.
    rows, columns = (int.from_bytes(digits[start::2].translate(_FROM_ONE)) for start in (0, 1))
    cells = (rows * SIDE + columns).to_bytes(len(digits) // 2)
    pieces = [int.from_bytes(cells[piece::PIECES]) for piece in range(PIECES)]
    clashes = [(a ^ b).to_bytes(2 * cases).find(0) for a, b in combinations(pieces, 2)]
    if (clash := min((index for index in clashes if index >= 0), default=None)) is not None:
        own = cells[clash * PIECES :][:PIECES]
        row, column = divmod(max(own, key=own.count), SIDE)
        raise _at_token(
            data, skipped + clash * 2 * PIECES, f"two pieces are on the cell {row + 1},{column + 1}"
        )
    return cells


def _coordinate(data: bytes, index: int, token: bytes) -> bytes:
    if re.fullmatch(rb"\+?0*[1-8]", token):
        return token[-1:]
    shown = quoted(token.decode(errors="replace"))
    is_number = re.fullmatch(rb"[-+]?[0-9]+", token)
    raise _at_token(
        data,
        index,
        f"{shown} is off the board, which runs from 1 to {SIDE}" if is_number else f"{shown} is not a number",
    )


def read_lamps(data: bytes) -> Array:
    """Each case as 16 bits, the first lamp highest."""
    import numpy as np

    data = _plain(data)
    if (first := _TOKEN.search(data)) is None:
        return np.zeros(0, np.uint16)
    if (announced := _count(first[0])) is None:
        raise _at_token(
            data, 0, f"expected the number of cases, found {quoted(first[0].decode(errors='replace'))}"
        )
    # Piece by piece, which keeps the work in the cache. A case that is cut in two waits for the next piece.
    cases, rest = [], b""
    for start in range(first.end(), len(data), _PIECE_BYTES):
        digits = rest + data[start : start + _PIECE_BYTES].translate(None, _SPACE)
        whole = len(digits) - len(digits) % LAMPS
        lamps, rest = np.frombuffer(digits, np.uint8, whole) - np.uint8(ord("0")), digits[whole:]
        if lamps.max(initial=0) > 1:
            raise _lamp_error(data, announced)
        cases.append(np.packbits(lamps).tobytes())
    bits = np.frombuffer(b"".join(cases), ">u2")
    if rest or len(bits) != announced:
        raise _lamp_error(data, announced)
    return bits


def _lamp_error(data: bytes, announced: int) -> InputError:
    by_line: dict[int, int] = {}
    for line, token in islice(_tokens(data), 1, None):
        if token.strip(b"01"):
            return InputError(f"a lamp is 0 or 1, not {quoted(token.decode(errors='replace'))}", line=line)
        by_line[line] = by_line.get(line, 0) + len(token)
    cases, extra = divmod(sum(by_line.values()), LAMPS)
    if extra:
        line, count = next((line, count) for line, count in by_line.items() if count % LAMPS)
        return InputError(
            f"a case has {LAMPS} lamps, but this one {'is cut short at' if count < LAMPS else 'has'} {count}",
            line=line,
        )
    return InputError(
        f"the input announces {announced} cases, but holds {cases}", line=max(by_line, default=1)
    )


def write_lamp_answers(distances: Array) -> Iterator[bytes]:
    """`Case #k: d` for each; a negative distance is `more`."""
    import numpy as np

    endings = np.array([*(b": %d\n" % distance for distance in range(10)), b": more\n"], "S7")
    unpadded = np.array([b"%d" % number for number in range(_BLOCK)], "S4")
    padded = np.array([digits.zfill(4) for digits in unpadded.tolist()], "S4")
    for first in range(0, len(distances) + 1, _BLOCK):
        # Within a block the cases' numbers differ only in their last digits, which every block shares.
        head = b"Case #%d" % (first // _BLOCK) if first else b"Case #"
        lines = np.empty(_BLOCK, [("head", f"S{len(head)}"), ("digits", "S4"), ("ending", "S7")])
        lines["head"], lines["digits"] = head, padded if first else unpadded
        lines = lines[max(0, 1 - first) : len(distances) + 1 - first]
        lines["ending"] = endings.take(distances[max(0, first - 1) : first - 1 + _BLOCK].clip(-1))
        yield lines.tobytes().translate(None, b"\0")
