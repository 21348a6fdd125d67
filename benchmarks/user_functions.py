"""Two puzzles as a user writes them, and the usual plain searches: `python user_functions.py NAME`."""

import heapq
import sys
from collections.abc import Iterator

LAMPS, SIDE = 22, 2000
CORNER = SIDE * SIDE - 1


def switches(lamps: int) -> Iterator[int]:
    """4,194,304 states with 40 moves each: toggle one lamp, or two neighbours."""
    for lamp in range(LAMPS):
        yield lamps ^ (1 << lamp)
    for lamp in range(40 - LAMPS):
        yield lamps ^ (3 << lamp)


def terrain(cell: int) -> Iterator[tuple[int, int]]:
    """4,000,000 cells, each of which costs 1 to 9 to enter."""
    for down, right in ((0, 1), (1, 0), (0, -1), (-1, 0)):
        row, column = cell // SIDE + down, cell % SIDE + right
        if 0 <= row < SIDE and 0 <= column < SIDE:
            yield row * SIDE + column, 1 + (row * 7919 + column * 104729 + row * column) % 1009 % 9


def usual_breadth_first() -> int:
    seen, layer = {0}, [0]
    while layer:
        following = []
        for state in layer:
            for after in switches(state):
                if after not in seen:
                    seen.add(after)
                    following.append(after)
        layer = following
    return len(seen)


def usual_dijkstra() -> int:
    best, queue = {0: 0}, [(0, 0)]
    while True:
        cost, cell = heapq.heappop(queue)
        if cell == CORNER:
            return cost
        if cost == best[cell]:
            for after, step in terrain(cell):
                if after not in best or cost + step < best[after]:
                    best[after] = cost + step
                    heapq.heappush(queue, (cost + step, after))


def explored(compiled: bool) -> int:
    import fewest

    return fewest.explore(fewest.from_function(switches, reversible=True, compiled=compiled), 0).states


def cheapest() -> int | None:
    import fewest

    return fewest.solve(fewest.from_function(terrain, weighted=True, compiled=True), 0, CORNER).cost


if __name__ == "__main__":
    searches = {
        "usual-breadth-first": usual_breadth_first,
        "usual-dijkstra": usual_dijkstra,
        "compiled": lambda: explored(True),
        "plain": lambda: explored(False),
        "weighted": cheapest,
    }
    print(searches[sys.argv[1]]())
