"""Two games written by hand, to time the rule language against: `python user_games.py NAME`.

Each prints the number of positions. Ricochet Robots adds the seconds of a first search, which compiles the
function, and of the same search again.
"""

import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

RICOCHET, RICOCHET_MOVES = Path(__file__).parent.parent / "examples" / "ricochet.toml", 12
SIDE = 16
VEXED_LEVEL = """\
#a.b.c.d.#
##.#.#.#.#
#b.....a.#
#.#..#.#.#
#c.......#
#.#..#..##
#..d...b.#
##########"""
VEXED_MOVES = 11
WIDTH = VEXED_LEVEL.index("\n")
Robots = tuple[int, int, int, int]


def ricochet() -> tuple[int, float, float]:
    """The red robot, and the others in order. A table gives where a slide would end on an empty board."""
    import numpy as np

    import fewest

    lines = tomllib.loads(RICOCHET.read_text())["start"].splitlines()
    cells = "".join(line[1::2] for line in lines[1::2])
    ends = np.zeros((SIDE * SIDE, 4), np.int64)
    for cell in range(SIDE * SIDE):
        for way, (down, right) in enumerate([(-1, 0), (1, 0), (0, -1), (0, 1)]):
            row, column = divmod(cell, SIDE)
            while lines[2 * row + 1 + down][2 * column + 1 + right] == " ":
                row, column = row + down, column + right
            ends[cell, way] = row * SIDE + column

    def slid(cell: int, way: int, robots: Robots) -> int:
        end, step = ends[cell, way], (-SIDE, SIDE, -1, 1)[way]
        for other in robots:
            is_in_line = way > 1 or (other - cell) % SIDE == 0
            if is_in_line and (cell < other <= end or end <= other < cell):
                end = other - step
        return end

    def slides(robots: Robots) -> Iterator[Robots]:
        red, a, b, c = robots
        for way in range(4):
            red_end = slid(red, way, robots)
            if red_end != red:
                yield red_end, a, b, c
            for cell, low, high in ((a, b, c), (b, a, c), (c, a, b)):
                end = slid(cell, way, robots)
                if end == cell:
                    continue
                if end < low:
                    yield red, end, low, high
                else:
                    yield (red, low, end, high) if end < high else (red, low, high, end)

    puzzle = fewest.from_function(slides, compiled=True)
    start = (cells.index("R"), *(cell for cell, symbol in enumerate(cells) if symbol == "o"))
    first, again = (fewest.explore(puzzle, start, max_moves=RICOCHET_MOVES) for _ in range(2))
    return first.states, first.stats.seconds, again.stats.seconds


def settle(cells: list[str], blocks: list[int]) -> list[int]:
    """Blocks fall, lowest first, and then those that touch their like vanish, until all are at rest."""
    while True:
        landed = []
        for block in sorted(blocks, reverse=True):
            below = block
            while cells[below + WIDTH] == ".":
                below += WIDTH
            cells[block], cells[below] = ".", cells[block]
            landed.append(below)
        matched = set()
        for block in landed:
            for other in (block + 1, block + WIDTH):
                if cells[other] == cells[block]:
                    matched.update((block, other))
        if not matched:
            return landed
        for block in matched:
            cells[block] = "."
        blocks = [block for block in landed if block not in matched]


def vexed() -> tuple[int]:
    start = VEXED_LEVEL.replace("\n", "")
    seen, layer = {start}, [start]
    for _ in range(VEXED_MOVES):
        following = []
        for position in layer:
            blocks = [cell for cell, symbol in enumerate(position) if symbol not in ".#"]
            for index, block in enumerate(blocks):
                for target in (block + 1, block - 1):
                    if position[target] == ".":
                        cells = list(position)
                        cells[block], cells[target] = ".", cells[block]
                        settle(cells, [*blocks[:index], target, *blocks[index + 1 :]])
                        if (after := "".join(cells)) not in seen:
                            seen.add(after)
                            following.append(after)
        layer = following
    return (len(seen),)


def ricochet_by_rules() -> tuple[int, float, float]:
    """The file is read afresh, so the second search is spared only the loading of kernels."""
    import fewest

    first, again = (fewest.explore(fewest.load(RICOCHET), max_moves=RICOCHET_MOVES) for _ in range(2))
    return first.states, first.stats.seconds, again.stats.seconds


if __name__ == "__main__":
    searches = {"ricochet": ricochet, "ricochet-by-rules": ricochet_by_rules, "vexed": vexed}
    print(*searches[sys.argv[1]]())
