"""The rule language, read straight from the manual. It shares no code with the package, and is slow.

A position is a tuple of written symbols. Rules are lists of words, with None between rows.
"""

import heapq
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import product

UP, DOWN, LEFT, RIGHT = ORTHOGONAL = [(-1, 0), (1, 0), (0, -1), (0, 1)]
WAYS = {UP: "up", DOWN: "down", LEFT: "left", RIGHT: "right"}
OUT = None


class NeverSettlesError(Exception):
    pass


@dataclass(eq=False)
class Rule:
    name: str
    left: list
    right: list | None = None
    directions: list = field(default_factory=lambda: ORTHOGONAL)
    cost: int = 1
    when: dict | None = None
    letters: str | None = None
    everywhere: bool = False

    @property
    def has_set_or_run(self):
        return any(
            word and (word == "..." or "|" in word or "!" in word or "=" in word) for word in self.left
        )


@dataclass(eq=False)
class Game:
    rows: int
    columns: int
    floor: str
    ground: dict
    thin_walls: set | None
    moves: list
    after: list
    avoid: list
    goals: list
    start: tuple

    def __post_init__(self):
        self.piece, self.put, self.is_named = cache(self.piece), cache(self.put), cache(self.is_named)
        self.places = cache(self.places)

    # Cells

    def piece(self, written):
        for mark, spellings in self.ground.items():
            for piece, spelling in [(self.floor, mark), *spellings.items()]:
                if spelling == written:
                    return piece
        return written

    def mark(self, written):
        marks = [mark for mark, spellings in self.ground.items() if written in (mark, *spellings.values())]
        return marks[0] if marks else None

    def put(self, piece, on):
        """How the piece is written on that cell's ground; None if it cannot enter."""
        mark = self.mark(on)
        if mark is None:
            return piece
        return mark if piece == self.floor else self.ground[mark].get(piece)

    def is_named(self, names, cell):
        return any(name in (cell, self.piece(cell)) for name in names.split("|"))

    def accepts(self, word, cell, values):
        if word[0] == "$":
            if cell in (OUT, "#") or values.setdefault(word[:2], self.piece(cell)) != self.piece(cell):
                return False
            return len(word) == 2 or self.is_named(word[3:], cell) == (word[2] == "=")
        if word[0] == "!":
            return not self.is_named(word[1:], "#" if cell is OUT else cell)
        return cell is not OUT and self.is_named(word, cell)

    # Places

    def site(self, row, column):
        return row * self.columns + column if 0 <= row < self.rows and 0 <= column < self.columns else OUT

    def views(self, sites):
        """A pattern sees one stretch between thin walls, and the outside beyond. The latest comes first."""
        stretches = [[]]
        for index, site in enumerate(sites):
            if index and frozenset((sites[index - 1], site)) in (self.thin_walls or ()):
                stretches.append([])
            stretches[-1] += [] if site is OUT else [index]
        for inside in filter(None, stretches):
            yield [site if index in inside else OUT for index, site in enumerate(sites)]

    def places(self, rule, direction):
        """Each with the words that face its cells."""
        return list(self.list_places(rule, direction))

    def list_places(self, rule, direction):
        height, (down, right) = rule.left.count(None) + 1, direction
        lengths = range(max(self.rows, self.columns) + 1) if "..." in rule.left else [0]
        for row, column in product(range(-4, self.rows + 4), range(-4, self.columns + 4)):
            found = []
            for length in lengths:
                left, written = (stretched(side or rule.left, length) for side in (rule.left, rule.right))
                cells = product(range(height), range(len(left) // height))
                sites = [
                    self.site(row + j * down + i * right, column + j * right - i * down) for i, j in cells
                ]
                run = range(rule.left.index("...") - 1, rule.left.index("...") - 1 + length) if length else ()
                for view in self.views(sites) if left else ():
                    needed = [index for index, word in enumerate(left) if word[0] != "!"]
                    if all(view[index] is not OUT for index in [*run, *needed]):
                        found.append((view, left, written))
            yield from sorted(found, key=lambda each: [site is not OUT for site in each[0]].index(True))

    def matches(self, rule, direction, position):
        """Each place where the rule fits, with what it would change there."""
        for sites, left, right in self.places(rule, direction):
            cells, values = [], {}
            for site, word in zip(sites, left, strict=True):
                cells.append(OUT if site is OUT else position[site])
                if not self.accepts(word, cells[-1], values):
                    break
            else:
                changes = self.changes(sites, cells, right, values) if rule.right else {}
                if changes is not None:
                    yield sites, changes

    def changes(self, sites, cells, right, values):
        changes = {}
        for site, cell, word in zip(sites, cells, right, strict=True):
            if word[0] == "!" or "|" in word or word == "#":
                continue
            written = OUT if cell in (OUT, "#") else self.put(values.get(word) or self.piece(word), cell)
            if written is None:
                return None
            changes |= {site: written} if written != cell else {}
        return changes

    def directions(self, rule):
        return rule.directions if len(rule.left) > 1 else [RIGHT]

    # Conditions and consequences

    def holds(self, condition, position):
        if isinstance(condition, tuple):
            return all(wanted in ("?", cell) for wanted, cell in zip(condition, position, strict=True))

        def fits(pattern):
            return any(any(self.matches(pattern, way, position)) for way in self.directions(pattern))

        counts = condition.get("count", {})
        return (
            all(map(fits, condition.get("some", [])))
            and not any(map(fits, condition.get("none", [])))
            and all(position.count(symbol) == count for symbol, count in counts.items())
        )

    def round(self, rule, directions, position):
        claimed = {}
        for _, changes in (each for way in directions for each in self.matches(rule, way, position)):
            if all(claimed.get(site, symbol) == symbol for site, symbol in changes.items()):
                claimed |= changes
        return changed(position, claimed)

    def settled(self, rules, position):
        seen = set()
        while position not in seen:
            seen.add(position)
            results = (self.round(rule, directions, position) for rule, directions in rules)
            following = next((result for result in results if result != position), None)
            if following is None:
                return position
            position = following
        raise NeverSettlesError

    # Moves

    def label(self, sites):
        inside = [site for site in sites if site is not OUT]
        ends = dict.fromkeys([inside[0], inside[-1]])
        return "@" + "-".join(f"r{site // self.columns + 1}c{site % self.columns + 1}" for site in ends)

    def own_moves(self, rule, position):
        for way in self.directions(rule):
            stem = rule.letters[ORTHOGONAL.index(way)] if rule.letters else rule.name
            if rule.everywhere:
                suffix = "" if rule.letters or len(rule.left) == 1 else "@" + WAYS[way]
                yield stem + suffix, "", self.settled([(rule, [way])], position)
                continue
            for sites, changes in self.matches(rule, way, position):
                named = [site for site in sites if site in changes] if rule.has_set_or_run else sites
                yield stem, self.label(named or sites), changed(position, changes)

    def successors(self, position):
        """(name, cost, position) in move order."""
        found, after = [], [(rule, self.directions(rule)) for rule in self.after]
        for rule in self.moves:
            if rule.when is None or self.holds(rule.when, position):
                for stem, label, moved in self.own_moves(rule, position):
                    if moved != position and not self.is_forbidden(result := self.settled(after, moved)):
                        found.append((rule, stem, label, result))
        return [
            (stem if rule.letters and is_alone(stem, found) else stem + label, rule.cost, result)
            for rule, stem, label, result in found
        ]

    def is_forbidden(self, position):
        return any(self.holds(condition, position) for condition in self.avoid)

    def is_goal(self, position):
        return any(self.holds(condition, position) for condition in self.goals)

    # Searches

    def explore(self, most):
        """False if there are more positions than that."""
        self.graph, self.layers, layer = {}, [], [self.start]
        while layer and len(self.graph) + len(layer) <= most:
            self.layers.append(layer)
            self.graph |= {position: self.successors(position) for position in layer}
            reached = (after for position in layer for _, _, after in self.graph[position])
            layer = [position for position in dict.fromkeys(reached) if position not in self.graph]
        return not layer

    def weight(self, cost):
        """Where some move is free, cheapest and then fewest."""
        return cost * 10**6 + 1 if any(rule.cost == 0 for rule in self.moves) else cost

    def to_goal(self, weight):
        arrivals = {position: [] for position in self.graph}
        for position, moves in self.graph.items():
            for _, cost, after in moves:
                arrivals[after].append((weight(cost), position))
        best, queue = {}, [(0, position) for position in sorted(self.graph) if self.is_goal(position)]
        while queue:
            total, position = heapq.heappop(queue)
            if position not in best:
                best[position] = total
                for step, before in arrivals[position]:
                    heapq.heappush(queue, (total + step, before))
        return best

    @cached_property
    def weights(self):
        return self.to_goal(self.weight)

    @cached_property
    def distances(self):
        return self.to_goal(lambda _: 1)

    def onward(self, position):
        """Two moves to one position count once."""
        found = {}
        for name, cost, after in self.graph[position]:
            if self.weights.get(after) == self.weights[position] - self.weight(cost):
                found.setdefault(after, (name, cost, after))
        return list(found.values())

    def first_solution(self):
        steps, position = [], self.start
        while self.weights[position]:
            steps.append(self.onward(position)[0])
            position = steps[-1][2]
        return steps

    def count(self):
        ways = {}
        for position in sorted(self.weights, key=self.weights.get):
            ways[position] = sum(ways[after] for _, _, after in self.onward(position)) or 1
        return ways[self.start]


def stretched(words, length):
    words = [word for word in words if word]
    if "..." not in words:
        return words
    index = words.index("...")
    return words[: index - 1] + [words[index - 1]] * length + words[index + 1 :]


def changed(position, changes):
    return tuple(changes.get(site, cell) for site, cell in enumerate(position))


def is_alone(letter, found):
    return len({result for _, stem, _, result in found if stem == letter}) == 1
