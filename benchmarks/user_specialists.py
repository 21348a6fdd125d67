"""Specialists to time fewest against. Each prints the fewest moves.

python user_specialists.py lights-out SIDE          Gaussian elimination, for a square that is all lit
python user_specialists.py ricochet FILE LIBRARY    fogleman/Ricochet's C, on the start of a puzzle file
"""

import ctypes
import sys
import tomllib
from pathlib import Path


def lights_out(side: int) -> None:
    """Each press is two sets of bits: the lamps that it changes, and itself."""
    pivots: dict[int, tuple[int, int]] = {}

    def reduced(lamps: int, presses: int) -> tuple[int, int]:
        while pivot := pivots.get(lamps.bit_length()):
            lamps, presses = lamps ^ pivot[0], presses ^ pivot[1]
        return lamps, presses

    quiet = [0]  # the sets of presses that change nothing
    for cell in range(side * side):
        row, column = divmod(cell, side)
        near = [(row, column), (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]
        changed = sum(
            1 << down * side + right for down, right in near if 0 <= down < side and 0 <= right < side
        )
        lamps, presses = reduced(changed, 1 << cell)
        if lamps:
            pivots[lamps.bit_length()] = lamps, presses
        else:
            quiet += [each ^ presses for each in quiet]
    _, solution = reduced((1 << side * side) - 1, 0)
    print(min((solution ^ each).bit_count() for each in quiet))


def ricochet(file: str, library: str) -> None:
    """It takes one block of numbers: 256 cells, 256 of its own, four robots, the target, and a zero."""
    lines = tomllib.loads(Path(file).read_text())["start"].splitlines()
    cells = "".join(line[1::2] for line in lines[1::2])
    robots = [cells.index("R"), *(cell for cell, symbol in enumerate(cells) if symbol == "o")]

    def bits(cell: int) -> int:
        """Walls to the north, east, south and west, and then a robot."""
        row, column = 2 * (cell // 16) + 1, 2 * (cell % 16) + 1
        sides = [lines[row + down][column + right] for down, right in ((-1, 0), (0, 1), (1, 0), (0, -1))]
        return sum(1 << bit for bit, side in enumerate(sides) if side != " ") + 16 * (cell in robots)

    numbers = [*map(bits, range(256)), *[0] * 256, *robots, cells.index("T"), 0]
    game = (ctypes.c_uint * len(numbers))(*numbers)
    print(ctypes.CDLL(library).search(game, ctypes.create_string_buffer(256), None))


if __name__ == "__main__":
    if sys.argv[1] == "lights-out":
        lights_out(int(sys.argv[2]))
    else:
        ricochet(*sys.argv[2:])
