"""Specialists to time the derived bounds against. Each prints the fewest moves.

python user_specialists.py pancakes STACKS          IDA* with the gap heuristic, for each line
python user_specialists.py ricochet FILE LIBRARY    fogleman/Ricochet's C, on the start of a puzzle file
"""

import ctypes
import sys
import tomllib
from pathlib import Path


def fewest_flips(stack: list[int]) -> int:
    """A flip changes one gap, so its bound is known before it is made."""
    stack = [*stack, len(stack) + 1]  # the plate

    def is_sortable(gaps: int, left: int, last: int) -> bool:
        if gaps == 0:
            return True
        top = stack[0]
        for size in range(2, len(stack)):
            below = stack[size]
            after = gaps - (abs(stack[size - 1] - below) > 1) + (abs(top - below) > 1)
            if after < left and size != last:
                stack[:size] = stack[size - 1 :: -1]
                if is_sortable(after, left - 1, size):
                    return True
                stack[:size] = stack[size - 1 :: -1]
        return False

    limit = gaps = sum(abs(stack[place] - stack[place + 1]) > 1 for place in range(len(stack) - 1))
    while not is_sortable(gaps, limit, 0):
        limit += 1
    return limit


def pancakes(stacks: str) -> None:
    for line in Path(stacks).read_text().splitlines():
        print(fewest_flips(list(map(int, line.split()))))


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
    if sys.argv[1] == "pancakes":
        pancakes(*sys.argv[2:])
    else:
        ricochet(*sys.argv[2:])
