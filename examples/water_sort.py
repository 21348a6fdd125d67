"""Pour until each tube holds one colour: fewest solve examples/water_sort.py:puzzle"""

from collections.abc import Iterator

import fewest

HEIGHT = 4
Tubes = tuple[str, ...]  # each from its bottom to its top


def pours(tubes: Tubes) -> Iterator[fewest.Step]:
    for source, full in enumerate(tubes):
        for target, other in enumerate(tubes):
            if source == target or not full or len(other) == HEIGHT or (other and other[-1] != full[-1]):
                continue
            amount = min(len(full) - len(full.rstrip(full[-1])), HEIGHT - len(other))
            after = list(tubes)
            after[source], after[target] = full[:-amount], other + full[-amount:]
            yield fewest.Step(tuple(after), f"{source + 1}>{target + 1}")


def is_sorted(tubes: Tubes) -> bool:
    return all(tube == tube[:1] * HEIGHT for tube in tubes)


def show(tubes: Tubes) -> list[str]:
    levels = zip(*(f"{tube[::-1]:>{HEIGHT}}#{number}" for number, tube in enumerate(tubes, 1)), strict=True)
    return [f"#{'#'.join(level)}#" for level in levels]


# The order of the tubes makes no difference, so the search keeps one state for all of their orders.
puzzle = fewest.from_function(
    pours,
    start=("rgby", "pyrg", "bpgr", "ybpb", "gryp", "", ""),
    goal=is_sorted,
    key=lambda tubes: tuple(sorted(tubes)),
    show=show,
    compiled="auto",
)
