"""Seeded random games that use every part of the rule language, as TOML and for the oracle."""

import json
import random
from contextlib import suppress
from functools import cache

from oracles.game_oracle import DOWN, LEFT, ORTHOGONAL, RIGHT, Game, NeverSettlesError, Rule

import fewest

DIAGONAL = [(-1, -1), (-1, 1), (1, -1), (1, 1)]
# P and Q stand for pieces, _ for the floor, M for a mark, and S for a piece spelled on it.
RAYS = [
    "$v!_ _ ... !_ -> _ ... $v !_",
    "P _ ... !_ -> _ ... P !_",
    "$v=P|Q _ ... _ -> _ _ ... $v",
    "P Q ... _ -> _ P Q ...",
    "P _ ... Q -> _ ... P Q",
    "P _ ... !_ -> Q ... P !_",
    "!_ _ ... P -> !_ P _ ...",
    "P !P ... _ -> _ !P ... P",
    "$v!_ _ ... $v -> _ _ ... _",
    "P _|Q ... M -> _ _|Q ... P",
    "_ ... P -> P _ ...",
    "P _ ... $w!_ -> $w _ ... P",
]
STEPS = [
    "P _ -> _ P",
    "$v!_ _ -> _ $v",
    "P Q _ -> _ P Q",
    "P _|Q -> _ P",
    "P !# -> _ P",
    "P _ !_ -> _ P !_",
    "!_ P _ -> !_ _ P",
    "$v $w=Q|_ -> $w $v",
    "S _ -> _ Q",
    "P _ # -> _ P #",
    "P -> Q",
    "P|Q _ -> Q P",
    "$v!_ $v _ -> _ $v $v",
]
SHAPES = [
    "P _ / Q _ -> _ P / _ Q",
    "P !P / _ !Q -> _ !P / P !Q",
    "$v!_ _ / _ _ -> _ _ / _ $v",
    "P / _ -> _ / P",
]
CONSEQUENCES = [
    "$v!_ $v -> _ _",
    "P Q -> P _",
    "S -> _",
    "P _ ... Q -> P _ ... _",
    "!_ Q _ -> !_ _ Q",
    "P Q -> Q Q",
]
FALLS = ["$v!_ _ -> _ $v", "P _ -> _ P", "P _ ... !_ -> _ ... P !_"]
PATTERNS = ["P Q", "P P", "S", "P _ ... Q", "P !_", "Q", "$v!_ $v", "P|Q #", "M P", "P _ / _ Q", "P|S"]


class Dice:
    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.pieces = rng.choice(["a", "ab", "ab", "abc"])
        self.floor = rng.choice("..-")
        self.has_thin_walls = rng.random() < 0.25
        self.ground = {}
        if rng.random() < 0.55:
            self.ground["x"] = {
                piece: piece.upper() for piece in self.pieces if piece == "a" or rng.random() < 0.7
            }
            self.ground |= {"y": {"a": "Y"}} if rng.random() < 0.3 else {}

    def words(self, text):
        rng = self.rng
        first, second = rng.sample(self.pieces, 2) if len(self.pieces) > 1 else "aa"
        mark, spelled = ("x", "A") if self.ground else (self.floor, first)
        text = text.translate(
            str.maketrans({"P": first, "Q": second, "_": self.floor, "M": mark, "S": spelled})
        )
        return [[None if word == "/" else word for word in side.split()] for side in text.split("->")]

    def rule(self, name, texts):
        rng = self.rng
        sides = self.words(rng.choice([text for text in texts if "/" not in text or not self.has_thin_walls]))
        ways = rng.choice([ORTHOGONAL] * 4 + [[LEFT, RIGHT], [DOWN, RIGHT], DIAGONAL])
        if ways == DIAGONAL and (self.has_thin_walls or None in sides[0]):
            ways = ORTHOGONAL
        return Rule(name, *sides, directions=ways)

    def move(self, number, has_costs):
        rng = self.rng
        move = self.rule(f"m{number}", rng.choice([RAYS, RAYS, STEPS, STEPS, STEPS + SHAPES * 3]))
        is_straight = move.directions != DIAGONAL and len(move.left) > 1
        move.cost = rng.choice([0, 0, 1, 2, 3]) if has_costs else 1
        move.when = self.condition() if rng.random() < 0.15 else None
        move.letters = rng.choice(["udlr", "UDLR"]) if is_straight and rng.random() < 0.25 else None
        move.everywhere = move.directions != DIAGONAL and rng.random() < 0.15
        return move

    def condition(self, like=None):
        """Counts are those of the position `like`, if there is one."""
        rng, condition = self.rng, {}
        for key in rng.choice([["some"], ["some"], ["none"], ["some", "none"], ["count"], ["none", "count"]]):
            if key == "count":
                symbol = rng.choice([*self.pieces, *("xA" if self.ground else "")])
                condition[key] = {symbol: like.count(symbol) if like else rng.randrange(3)}
            else:
                condition[key] = [self.rule("", PATTERNS) for _ in range(rng.choice([1, 1, 2]))]
        patterns = condition.get("some", []) + condition.get("none", [])
        ways = (
            ORTHOGONAL
            if any(None in pattern.left for pattern in patterns) or not patterns
            else patterns[0].directions
        )
        for pattern in patterns:
            pattern.directions = ways
        return condition

    def consequences(self):
        rng, after = self.rng, []
        if rng.random() < 0.25:
            after.append(self.rule("fall", FALLS))
            after[0].directions = [rng.choice(ORTHOGONAL)]
        after += [self.rule("then", CONSEQUENCES)] if rng.random() < 0.25 else []
        return after[:: rng.choice([1, -1])]

    def game(self, has_costs):
        rng = self.rng
        rows, columns = rng.randint(2, 4), rng.randint(3, 5)
        cells = rng.choices(
            [self.floor, "#", *self.ground], [12, 1, *[2] * len(self.ground)], k=rows * columns
        )
        pairs = [(s, s + 1) for s in range(rows * columns) if (s + 1) % columns]
        pairs += [(s, s + columns) for s in range((rows - 1) * columns)]
        game = Game(
            rows,
            columns,
            self.floor,
            self.ground,
            {frozenset(pair) for pair in pairs if rng.random() < 0.15} if self.has_thin_walls else None,
            moves=[self.move(number, has_costs) for number in range(rng.randint(1, 3))],
            after=self.consequences(),
            avoid=[self.condition()] if rng.random() < 0.25 else [],
            goals=[],
            start=(),
        )
        for site in rng.sample(range(len(cells)), rng.randint(2, 4)):
            cells[site] = game.put(rng.choice(self.pieces), cells[site]) or cells[site]
        game.start = tuple(cells)
        return game

    def goal(self, game):
        rng = self.rng
        like = rng.choice(game.layers[-rng.randint(1, 2)])
        if rng.random() < 0.3:
            return like if rng.random() < 0.7 else tuple(cell if rng.random() < 0.6 else "?" for cell in like)
        for _ in range(20):
            condition = self.condition(like)
            if not game.holds(condition, game.start) and (game.holds(condition, like) or rng.random() < 0.05):
                break
        return condition


def position_text(game, cells):
    rows = [cells[first : first + game.columns] for first in range(0, len(cells), game.columns)]
    if game.thin_walls is None:
        is_drawn = game.floor == "-" and "?" not in cells and all(set(row) != {"-"} for row in rows)
        return (
            "\n".join("".join(row).replace("-", " ") for row in rows)
            if is_drawn
            else "/".join(map("".join, rows))
        )
    lines = ["#" * (2 * game.columns + 1)]
    for number, row in enumerate(rows):
        sites = range(number * game.columns, (number + 1) * game.columns)
        beside, below = (
            [" #"[frozenset((s, s + step)) in game.thin_walls] for s in sites] for step in (1, game.columns)
        )
        lines += [
            "#" + "".join(cell + gap for cell, gap in zip(row, beside, strict=True)),
            "#" + "#".join(below) + "#",
        ]
    return "\n".join(lines)


def inline(value):
    if isinstance(value, dict):
        return "{ " + ", ".join(f'"{key}" = {inline(each)}' for key, each in value.items()) + " }"
    return "[" + ", ".join(map(inline, value)) + "]" if isinstance(value, list | tuple) else json.dumps(value)


def side_text(words):
    return " ".join(word or "/" for word in words)


def condition_table(game, condition):
    if isinstance(condition, tuple):
        return position_text(game, condition)
    table = {
        key: [side_text(each.left) for each in condition[key]] for key in ("some", "none") if key in condition
    }
    table |= {"directions": (condition.get("some") or condition["none"])[0].directions} if table else {}
    return table | {key: value for key, value in condition.items() if key == "count"}


def rule_table(game, rule):
    table = {"rule": f"{side_text(rule.left)} -> {side_text(rule.right)}", "directions": rule.directions}
    table |= {"cost": rule.cost} if rule.cost != 1 else {}
    table |= {"when": condition_table(game, rule.when)} if rule.when else {}
    return table | {key: value for key in ("letters", "everywhere") if (value := getattr(rule, key))}


def as_toml(game):
    board = {"grid": "auto", "ground": game.ground} | ({"floor": game.floor} if game.floor != "." else {})
    board |= {} if game.thin_walls is None else {"walls": "between"}
    document = {
        "symbols": sorted({"a", "b", "c", game.floor}.union(*game.ground.values())),
        "start": position_text(game, game.start),
        "goal": [condition_table(game, goal) for goal in game.goals],
        "avoid": [condition_table(game, condition) for condition in game.avoid],
        "board": board,
        "moves": {rule.name: rule_table(game, rule) for rule in game.moves},
        "after": {rule.name: rule_table(game, rule) for rule in game.after},
    }
    return "".join(f"{key} = {inline(value)}\n" for key, value in document.items())


@cache
def random_game(seed, has_costs=False):
    """One with a few dozen positions or more, explored."""
    for attempt in range(1000):
        dice = Dice(f"{seed} {attempt} {has_costs}")
        game = dice.game(has_costs)
        with suppress(NeverSettlesError):
            if not game.is_forbidden(game.start) and game.explore(160) and len(game.layers) > 3:
                game.goals = [dice.goal(game) for _ in range(dice.rng.choice([1, 1, 2]))]
                return game
    raise AssertionError("no game was large enough")


# c is the mover here.
WALKS = ["c _ -> _ c"] * 5 + ["c _|Q -> _ c"]
EXITS = [
    *["c P _ -> _ c P"] * 4,
    "c $v=a|b _ -> _ c $v",
    "c P ... _ -> _ c P ...",
    "c P _ ... !_ -> c _ ... P !_",
    "P c _ -> _ P c",
    "c P -> P c",
    "c P Q _ -> _ c P Q",
    "c # _ -> _ # c",
    "c P M -> _ c _",
]
SLIDES = [
    "$v!_ _ ... !_ -> _ ... $v !_",
    "$v!_ _ ... $w!_ -> _ ... $v $w",
    "P _ ... _ -> _ _ ... P",
    "P _ -> _ P",
]


def pushing_or_sliding(dice, has_costs, has_mover, counts=(2, 3)):
    rng = dice.rng
    dice.pieces, dice.has_thin_walls = rng.choice(["a", "a", "ab"]), False
    dice.ground = {"x": {"a": "A", "b": "B", "c": "C"}}
    texts = [WALKS, *[EXITS] * rng.randint(1, 2)] if has_mover else [SLIDES] * rng.randint(1, 2)
    moves = [dice.rule(f"m{number}", each) for number, each in enumerate(texts)]
    costs = [1, 2, 3] if has_costs and (not has_mover or rng.random() < 0.3) else [1]
    for move in moves:
        move.directions = ORTHOGONAL if rng.random() < 0.85 else move.directions
        move.cost = rng.choice(costs)
    moves[0].cost = rng.choice([0, 0, 0, 2]) if has_costs and has_mover else moves[0].cost

    rows, columns = rng.choice([(3, 4), (4, 4), (3, 5)])
    cells, count = rng.choices([dice.floor, "#"], [9, 1], k=rows * columns), rng.randint(*counts)
    for site in rng.sample(range(len(cells)), count):
        cells[site] = "x"
    if rng.random() < 0.4:  # a half turn keeps the board
        cells = cells[: len(cells) // 2] + cells[: (len(cells) + 1) // 2][::-1]
    game = Game(rows, columns, dice.floor, dice.ground, None, moves, [], [], [], ())
    pieces = [*rng.choices(dice.pieces, k=count), *"c" * has_mover]
    for site, piece in zip(
        rng.sample([s for s, cell in enumerate(cells) if cell != "#"], len(pieces)), pieces, strict=True
    ):
        cells[site] = game.put(piece, cells[site])
    game.start = tuple(cells)
    return game


@cache
def random_piece_game(seed, has_costs):
    """Pushing, or for one seed in four sliding. Most can be won, in four moves or more."""
    for attempt in range(2000):
        dice = Dice(f"pieces {seed} {attempt} {has_costs}")
        game = pushing_or_sliding(dice, has_costs, seed % 4 > 0)
        if not game.explore(600) or len(game.layers) < 6:
            continue
        like = dice.rng.choice(game.layers[-dice.rng.randint(1, 3)])
        only_pieces = tuple(cell if game.piece(cell) in "ab" else "?" for cell in like)
        homes, side_by_side = {"count": {"a": 0}}, {"some": [dice.rule("", ["S", "S P", "C"])]}
        game.goals = [dice.rng.choice([homes, homes, homes, only_pieces, only_pieces, like, side_by_side])]
        if game.distances.get(game.start, 0) > 3 or (game.start not in game.distances and seed % 7 == 6):
            return game
    raise AssertionError("no game was large enough")


@cache
def random_crowded_game(seed):
    """Pushing, mostly with free walks, and so many pieces that they wall the mover in."""
    for attempt in range(2000):
        dice = Dice(f"crowded {seed} {attempt}")
        game = pushing_or_sliding(dice, True, True, (4, 5))
        if game.explore(900) and len(game.graph) > 100:
            like = dice.rng.choice(game.layers[-dice.rng.randint(1, 3)])
            game.goals = [tuple(cell if game.piece(cell) in "ab" else "?" for cell in like)]
            return game
    raise AssertionError("no game was large enough")


# c is the hero here, and d is the same while it carries something.
DEEDS = [
    "c P -> _ c",
    "c P -> _ d",
    "d Q -> _ c",
    "d _ -> P c",
    "c P -> c Q",
    "c _ -> P c",
    "$h=c|d P _ -> _ $h P",
    "$h=c|d _ ... !_ -> _ ... $h !_",
    "d _ -> c c",
]
HAZARDS = ["c a -> c b", "b a -> b b", "d a -> _ a", "C b -> C _", "a c -> a d", "$v=a|b d -> d $v"]
DROPS = ["$h=c|d _ -> _ $h", "a _ -> _ a", "$v!_ _ -> _ $v"]


def adventure(dice, has_costs):
    rng = dice.rng
    dice.pieces, dice.has_thin_walls = "ab", False
    dice.ground = {"x": {"a": "A", "b": "B", "c": "C", "d": "D"}}
    walk = dice.rule("walk", ["$h=c|d _ -> _ $h"] * 3 + ["$h=c|d _|P -> _ $h"])
    moves = [walk, *(dice.rule(f"m{number}", DEEDS) for number in range(rng.randint(1, 3)))]
    for move in moves:
        move.directions, move.cost = ORTHOGONAL, rng.choice([0, 1, 2, 3]) if has_costs else 1
        move.when = dice.condition() if rng.random() < (0.1 if move is walk else 0.4) else None
    after = [dice.rule("then", HAZARDS)] * (rng.random() < 0.5) + [dice.rule("fall", DROPS)] * (
        rng.random() < 0.3
    )
    for rule in after:
        rule.directions = [rng.choice(ORTHOGONAL)] if rule.name == "fall" else ORTHOGONAL
    rows, columns = rng.choice([(3, 4), (2, 6), (3, 5)])
    cells = rng.choices([dice.floor, "#", "x"], [8, 1, 1], k=rows * columns)
    avoid = [{"some": [dice.rule("", ["c P", "D", "d Q"])]}] * (rng.random() < 0.2)
    game = Game(rows, columns, dice.floor, dice.ground, None, moves, after, avoid, [], ())
    pieces = ["c", *rng.choices("ab", k=rng.randint(2, 4))]
    for site, piece in zip(rng.sample(range(len(cells)), len(pieces)), pieces, strict=True):
        cells[site] = game.put(piece, dice.floor if cells[site] == "#" else cells[site])
    game.start = tuple(cells)
    return game


@cache
def random_adventure(seed, has_costs):
    """A lone hero, with things to pick up, conditions and consequences."""
    for attempt in range(2000):
        dice = Dice(f"adventure {seed} {attempt} {has_costs}")
        game = adventure(dice, has_costs)
        with suppress(NeverSettlesError):
            if not game.is_forbidden(game.start) and game.explore(200) and len(game.layers) > 5:
                game.goals = [dice.goal(game)]
                return game
    raise AssertionError("no game was large enough")


def assert_solves(game, puzzle, **options):
    result = fewest.solve(puzzle, count=True, **options)
    if game.start not in game.weights:
        assert result.status == "unreachable"
        return result
    names, costs, positions = zip(("", 0, game.start), *game.first_solution(), strict=True)
    assert (result.path, result.moves) == (list(positions), list(names[1:]))
    assert (result.cost, result.solutions) == (sum(costs), game.count())
    quick = fewest.solve(puzzle, first=False, **options)
    replayed = fewest.check(puzzle, None, " ".join(quick.moves))
    assert replayed and quick.cost == replayed.cost == result.cost
    return result
