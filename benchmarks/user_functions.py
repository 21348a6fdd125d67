"""Puzzles as a user writes them, and the usual plain searches: `python user_functions.py NAME`."""

import heapq
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

LAMPS, SIDE, DISCS = 22, 2000, 11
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


def hanoi(pegs: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """4,194,304 states: the peg of each disc, from the smallest."""
    for disc, peg in enumerate(pegs):
        if peg not in pegs[:disc]:
            for other in range(4):
                if other != peg and other not in pegs[:disc]:
                    yield (*pegs[:disc], other, *pegs[disc + 1 :])


def field(cell: tuple[int, int]) -> Iterator[tuple[int, int]]:
    """4,000,000 states, in 4,000 narrow layers."""
    row, column = cell
    for down, right in ((0, 1), (1, 0), (0, -1), (-1, 0)):
        if 0 <= row + down < SIDE and 0 <= column + right < SIDE:
            yield row + down, column + right


def usual_breadth_first(moves: Callable[[Any], Iterator[Any]], start: Any) -> int:
    seen, layer = {start}, [start]
    while layer:
        following = []
        for state in layer:
            for after in moves(state):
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


def explored_tuples(moves: Any, start: Any) -> int:
    import fewest

    return fewest.explore(fewest.from_function(moves, compiled=True), start).states


def searched_tuples(moves: Any, start: Any) -> int:
    """No state is the goal, so the search visits them all."""
    import fewest

    return fewest.solve(
        fewest.from_function(moves, compiled=True), start, lambda state: state[0] < 0
    ).stats.expanded


def magic() -> str:
    import fewest

    board = fewest.Builder("Magic board", symbols="12345678", sites=8)
    board.cycles("A", [[1, 8], [2, 7], [3, 6], [4, 5]])
    board.cycles("B", [[1, 2, 3, 4], [8, 7, 6, 5]])
    board.cycles("C", [[2, 3, 6, 7]])
    results = fewest.solve_pairs(board.build(), [line.split() for line in sys.stdin])
    return "\n".join("".join(result.moves) for result in results)


def warm_up() -> object:
    import fewest

    puzzle = fewest.from_function(field, compiled=True)
    return fewest.solve(puzzle, (0, 0), (3, 3)), fewest.explore(puzzle, (0, 0), max_moves=300)


if __name__ == "__main__":
    searches = {
        "usual-dijkstra": usual_dijkstra,
        "compiled": lambda: explored(True),
        "plain": lambda: explored(False),
        "weighted": cheapest,
        "magic": magic,
        "warm-up": warm_up,
    }
    for how, search in (
        ("usual", usual_breadth_first),
        ("explore", explored_tuples),
        ("solve", searched_tuples),
    ):
        searches[f"{how}-hanoi"] = partial(search, hanoi, (0,) * DISCS)
        searches[f"{how}-field"] = partial(search, field, (0, 0))
    print(searches[sys.argv[1]]())
